"""The contract, on both stores: matching, ranking, sorting and facets."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analogon.documents import key_of
from analogon.searching.query import Query
from analogon.store.elasticsearch import index as engine_index
from analogon.store.keywords import MAX_FACET_NAMES
from analogon.store.metadata import number_of
from analogon.store.protocol import Keyword, Order, Range, Selection
from tests.store.entries import asking, entry, keys_of

WORDS = list("abcdefgh")
TAGS = ["red", "Red", "красный", "c++", 'a "b"', "x*"]


def made_up(generator, number):
    def words(most):
        return " ".join(generator.choices(WORDS, k=generator.randint(0, most)))

    metadata = {"tags": generator.sample(TAGS, generator.randint(0, 2))}
    if number % 4:
        metadata["size"] = generator.sample(range(-5, 6), generator.randint(1, 2))
    return {
        "id": str(number),
        "title": words(2),
        "text": words(7),
        "readings": words(2),
        "language": generator.choice(["en", "ru", "zh"]),
        "phrases": tuple(generator.sample(TAGS, 2)),
        "metadata": metadata,
    }


@pytest.fixture(scope="module")
def sample(store):
    generator = random.Random(0)
    rows = {key_of(str(number)): made_up(generator, number) for number in range(80)}
    index = store.index("sample")
    for half in (list(rows.values())[:40], list(rows.values())[40:]):
        index.put([entry(**row) for row in half], {})
    return index, rows


def has(row, clause):
    return any(
        f" {phrase} " in f" {row['title']} | {row['text']} " or phrase in row["readings"].split()
        for phrase in clause.split("|")
    )


def values_of(row):
    return {
        "language": [row["language"]],
        "keyphrases": row["phrases"],
        "composite_terms": row["phrases"][:1],
        "semantic_strings": row["phrases"][1:],
        **{f"metadata.{name}": list(map(str, values)) for name, values in row["metadata"].items()},
    }


def meets(row, wanted, without, partial, keywords, ranges):
    sizes = row["metadata"].get("size", [])
    return (
        (not wanted or (any if partial else all)(has(row, clause) for clause in wanted))
        and not any(has(row, clause) for clause in without)
        and all(set(keyword.values) & set(values_of(row).get(keyword.field, ())) for keyword in keywords)
        and all(
            any((bounds.low is None or bounds.low <= n) and (bounds.high is None or n <= bounds.high) for n in sizes)
            for bounds in ranges
        )
    )


phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map(" ".join)
clauses = st.lists(st.lists(phrases, min_size=1, max_size=2).map("|".join), max_size=2)
fields = st.sampled_from(
    ["language", "keyphrases", "composite_terms", "semantic_strings", "metadata.tags", "metadata.size"]
)
keywords = st.builds(Keyword, fields, st.lists(st.sampled_from([*TAGS, "en", "ru", "3"]), max_size=5).map(tuple))
bounds = st.none() | st.integers(-6, 6).map(float) | st.sampled_from([-0.0, float("inf"), float("-inf")])
conditions = st.fixed_dictionaries(
    {
        "wanted": clauses,
        "without": st.just([]) | clauses,
        "partial": st.booleans(),
        "keywords": st.just(()) | st.lists(keywords, max_size=2).map(tuple),
        "ranges": st.just(()) | st.tuples(st.builds(Range, st.just("size"), bounds, bounds)),
    }
)


@settings(max_examples=120, deadline=None)
@given(conditions, st.booleans(), st.integers(0, 12))
def test_search_select_and_facets_agree_with_reading_every_document(sample, conditions, by_keys, limit):
    index, rows = sample
    among = list(rows)[::2] if by_keys else list(rows)
    expected = sorted(key for key in among if meets(rows[key], **conditions))
    filters = {name: value for name, value in conditions.items() if name != "wanted"}
    selection = asking(*conditions["wanted"], **filters, keys=np.array(among) if by_keys else None)

    assert index.select(selection).tolist() == expected
    matches = index.search(selection, limit)
    assert (index.count(selection), len(matches.keys)) == (len(expected), min(limit, len(expected)))
    assert set(matches.keys.tolist()) <= set(expected)
    assert (np.diff(matches.scores) <= 0).all()

    counted = {}
    for field in ("language", "keyphrases", "metadata.tags", "metadata.size"):
        counts = Counter(value for key in expected for value in values_of(rows[key]).get(field, ()))
        counted[field] = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:limit]
    keys, facets = index.survey(selection, limit)
    assert keys.tolist() == expected
    assert index.facets(selection, limit) == facets == {field: top for field, top in counted.items() if top}


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("wanted", [(), ("a",)])
def test_an_order_takes_the_leading_number_and_puts_documents_without_one_last(sample, descending, wanted):
    index, rows = sample
    sign = -1 if descending else 1
    keys = index.select(asking(*wanted)).tolist()
    keys.sort(key=lambda key: min(sign * size for size in rows[key]["metadata"].get("size", [sign * 99])))
    matches = index.search(asking(*wanted), 100, Order("size", descending))
    assert matches.keys.tolist() == keys
    assert (matches.scores > 0).all() if wanted else (matches.scores == 0).all()


def test_empty_parts_of_a_selection_match_nothing(sample):
    index, rows = sample
    for selection in (
        Selection(Query(wanted=((),))),
        Selection(Query(wanted=(((),),))),
        Selection(keys=np.array([], np.int64)),
        Selection(keywords=(Keyword("text", ("a",)),)),
        Selection(keywords=(Keyword("deleted", ("false",)),)),
    ):
        assert index.count(selection) == 0
    assert index.count(Selection(Query(excluded=((),)))) == len(rows)


def test_large_selections_are_taken(sample):
    index, rows = sample
    assert index.select(asking(keys=np.array([*range(70_000), *rows]))).tolist() == sorted(rows)
    many = [f"w{number}" for number in range(500)]
    assert index.select(asking("a", *many, partial=True)).tolist() == index.select(asking("a")).tolist()
    assert index.count(asking(*many)) == 0


def test_ranking_prefers_the_title_then_frequency_then_brevity_and_ties_go_by_key(index):
    index.put(
        [
            entry("title", "x x x x x", "frost"),
            entry("twice", "frost frost x x x x x x"),
            entry("tie-1", "frost x x x x x x x"),
            entry("tie-2", "frost x x x x x x x"),
            entry("long", "frost" + " x" * 30),
            *(entry(f"other-{number}", "y " * 8) for number in range(10)),
        ],
        {},
    )
    ranking = [key_of("title"), key_of("twice"), *keys_of("tie-1", "tie-2"), key_of("long")]
    assert index.search(asking("frost"), 10).keys.tolist() == ranking
    assert index.search(asking("frost"), 3).keys.tolist() == ranking[:3]
    assert index.search(asking(), 4).keys.tolist() == index.select(asking()).tolist()[:4]


def test_odd_metadata_is_filtered_on(index):
    long = "я" * 40_000
    index.put(
        [
            entry("a", metadata={"a.b": 1, "": "blank", "at": "2021-03-04", long: long}, source="/data/一.txt"),
            entry("b", metadata={"a": {"b": ["one", True]}, "at": "2021-03-05T10:00:00+03:00", long: long + "!"}),
            entry("c", metadata={"a": 2.5, "at": "soon"}),
        ],
        {},
    )

    def having(field, value):
        return index.select(asking(keywords=(Keyword(field, (value,)),))).tolist()

    assert having("metadata.a.b", "1") == having("metadata.", "blank") == keys_of("a")
    assert having(f"metadata.{long}", long) == having("source", "/data/一.txt") == keys_of("a")
    assert having("metadata.a.b", "true") == keys_of("b")
    assert index.select(asking(ranges=(Range("at", number_of("2021-03-05")),))).tolist() == keys_of("b")


def test_the_commonest_phrases_of_very_many_matches_have_exact_counts(index, monkeypatch):
    for name, matches in (("FEW_MATCHES", 10), ("MANY_MATCHES", 100), ("SAMPLED_MATCHES", 50)):
        monkeypatch.setattr(engine_index, name, matches)
    index.put(
        [entry(str(n), "frost", phrases=["all", f"one of {n % 2}", f"own {n}"][: 3 - n % 2]) for n in range(201)], {}
    )
    assert index.facets(asking("frost"), 2)["keyphrases"] == [("all", 201), ("one of 0", 101)]


def test_facets_stay_small(index):
    wide = {f"name-{number:03}": "value" for number in range(300)}
    index.put([entry("wide", metadata=wide | {"body": "long " * 500})], {})
    index.put([entry(str(n), metadata={"url": f"/{n}", "kind": n % 2, "body": "long " * 500}) for n in range(210)], {})
    facets = index.facets(asking(), 5)
    assert facets["metadata.kind"] == [("0", 105), ("1", 105)]
    # `url` takes one of the places, but none of its many values is shared.
    rest = [f"metadata.{name}" for name in list(wide)[: MAX_FACET_NAMES - 2]]
    assert list(facets) == ["language", "metadata.kind", *rest]


def test_a_phrase_is_found_at_the_end_of_long_documents(index):
    index.put([entry(id, "x y " * 250_000 + "last words") for id in "ab"], {})
    assert index.select(asking("last words")).tolist() == keys_of("a", "b")

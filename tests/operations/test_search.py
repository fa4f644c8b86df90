import pytest

from analogon.errors import InvalidInputError, NotFoundError
from analogon.notebook import Analogon
from analogon.operations.documents.stored import delete_matching
from analogon.operations.opening import open_library
from analogon.operations.search.filters import Filters
from tests.notes import notes
from tests.store.stores import KINDS, settings_for

SPECIAL = [
    {"id": "titled", "title": "Glacier", "text": "Ice moves slowly down the valley.", "date": "2024-05-31T18:00:00"},
    {"id": "mention", "title": "Valley", "text": "A glacier moves slowly past the ice.", "date": "2024-06-01"},
    {"id": "script", "title": "<script>", "text": "Mind the <b>walrus</b> & the seal.", "author": ["ann", "bo"]},
    {"id": "ru", "text": "Начался ремонт железной дороги. Работы на железной дороге оплатит город.", "author": "bo"},
]


@pytest.fixture(scope="module", params=KINDS)
def shelf(request, tmp_path_factory):
    with settings_for(request.param, tmp_path_factory.mktemp("shelf")) as settings:
        pile = Analogon(open_library(settings))
        pile.add([*notes(15), *SPECIAL])
        yield pile


def found(results):
    return [hit.id for hit in results.hits]


def test_a_match_in_the_title_ranks_first(shelf):
    assert found(shelf.search("glaciers")) == ["titled", "mention"]


def test_phrases_and_exclusion(shelf):
    assert found(shelf.search('"ice moved"')) == ["titled"]
    assert found(shelf.search("glacier -past")) == ["titled"]


def test_partial_matches_come_only_when_no_document_has_all_words(shelf):
    assert not shelf.search("glacier ice").partial
    results = shelf.search("glacier walrus")
    assert results.partial
    assert set(found(results)) == {"titled", "mention", "script"}
    assert (shelf.search("unicorn griffin").total, shelf.search("unicorn griffin").partial) == (0, False)


def test_a_snippet_is_escaped(shelf):
    (hit,) = shelf.search("walrus").hits
    assert "&lt;b&gt;<mark>walrus</mark>&lt;/b&gt; &amp; the seal" in hit.snippet


def test_pages_cover_every_hit_once(shelf):
    whole = shelf.search("orchard", limit=100)
    paged = [name for offset in range(0, 20, 4) for name in found(shelf.search("orchard", limit=4, offset=offset))]
    assert paged == found(whole)
    assert len(paged) == whole.total > 8
    with pytest.raises(InvalidInputError, match="10,000"):
        shelf.search("orchard", offset=10_000)


def test_each_facet_count_is_what_its_filter_finds(shelf):
    facets = shelf.search().facets
    assert {"cluster", "language", "keyphrase", "metadata.author"} <= {name for name in facets if facets[name]}
    for name, values in facets.items():
        for value in values[:3]:
            field, _, key = name.partition(".")
            assert shelf.search(**{field: {key: value.value} if key else value.value}).documents == value.count


def test_terms_are_exact_keyword_fields(shelf):
    assert found(shelf.search(composite_term="железная дорога")) == ["ru"]
    assert found(shelf.search(composite_term="железная")) == []
    string = shelf.get("orchard-0").semantic_strings[0]
    assert "orchard-0" in found(shelf.search(semantic_string=string, limit=50))


def test_a_day_as_the_upper_bound_includes_its_evening(shelf):
    assert found(shelf.search(ranges={"date": {"max": "2024-05-31"}})) == ["titled"]
    assert found(shelf.search("glacier", sort="-date")) == ["mention", "titled"]
    with pytest.raises(InvalidInputError, match="31/05/2024"):
        shelf.search(ranges={"date": {"min": "31/05/2024"}})


def test_similar_keeps_to_the_filters_and_says_why(shelf):
    hits = shelf.similar("titled")
    assert hits[0].id == "mention"
    assert {"glacier", "ice", "valley"} <= {term.lower() for term in hits[0].shared_terms}
    baking = shelf.get("baking-0").cluster
    assert {hit.cluster for hit in shelf.similar(text="apple tree and dough", cluster=baking)} == {baking}
    with pytest.raises(NotFoundError, match="nobody"):
        shelf.similar("nobody")


def test_pasted_text_shares_words_that_only_one_document_has(shelf):
    (hit,) = shelf.similar(text="Walruses are large.")
    assert (hit.id, [term.lower()[:6] for term in hit.shared_terms]) == ("script", ["walrus"])


def test_pasted_text_shares_the_key_phrases_that_it_has_in_any_form_but_not_across_sentences(pile):
    pile.add([*notes(3), {"id": "fed", "text": "The central bank raised interest rates. A central bank sets rates."}])
    assert "central bank" in pile.get("fed").keyphrases
    assert pile.similar(text="Most central banks wait.")[0].shared_terms[0] == "central bank"
    assert "central bank" not in pile.similar(text="It is central. Banks wait.")[0].shared_terms
    assert pile.similar(text="Walruses.") == []


def test_deleting_by_filter_never_takes_partial_matches_or_everything(pile):
    pile.add(SPECIAL)
    assert delete_matching(pile.collection, "glacier walrus", Filters()).deleted == 0
    with pytest.raises(InvalidInputError):
        delete_matching(pile.collection, " ", Filters(metadata={"author": ()}))
    assert delete_matching(pile.collection, "", Filters(metadata={"author": ("bo",)})).deleted == 2
    assert {record.id for record in pile.documents()} == {"titled", "mention"}


def test_python_and_the_command_line_fill_the_whole_similar_request(pile, command):
    pile.add(notes(5))
    seeds = "orchard-0", "railway-0"
    for unlike in ((), "railway-1"):
        subjects = {hit.id.partition("-")[0] for hit in pile.similar(*seeds, unlike=unlike, limit=4)}
        assert ("orchard" in subjects, "railway" in subjects) == (True, not unlike)
    narrowed = [hit.id for hit in pile.similar(*seeds, query="railway", unlike=["orchard-1"])]
    assert narrowed and set(narrowed) <= set(found(pile.search("railway"))) - set(seeds)
    printed = command.json("similar", *seeds, "--query", "railway", "--unlike", "orchard-1")
    assert [hit["id"] for hit in printed["hits"]] == narrowed

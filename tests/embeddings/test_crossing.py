"""Answers across languages, with the real model, on both stores."""

from analogon.operations.documents.stored import delete_matching
from analogon.operations.search.filters import Filters
from tests.embeddings.reports import LANGUAGES, REPORTS, reports, subject_of


def test_a_seeds_translations_come_first(mixed):
    for report in reports():
        stem = report["id"].rpartition("-")[0]
        others = {f"{stem}-{language}" for language in LANGUAGES} - {report["id"]}
        assert others <= {hit.id for hit in mixed.similar(report["id"], limit=4)}


def test_a_hit_in_another_language_is_explained_by_passages_and_filters_apply(mixed):
    hits = mixed.similar("bank-0-ru", language="zh", limit=4)
    assert [(subject_of(hit), hit.language) for hit in hits] == [("bank", "zh")] * 4
    assert (hits[0].passages.seed, hits[0].passages.hit) == REPORTS["bank"][0][1:]
    assert mixed.similar("quake-0-en", language="en")[0].passages is None


def test_a_pasted_text_finds_other_languages(mixed):
    text = "Волна смыла гавань после подземных толчков."
    (hit,) = mixed.similar(text=text, language="en", limit=1)
    assert (subject_of(hit), hit.passages.seed) == ("quake", text)


def test_clusters_form_by_subject_and_are_labelled_in_each_language(mixed):
    assert len({(subject_of(one), one.cluster) for one in mixed.documents()}) == len(mixed.clusters())
    assert len({(one.id[:-3], one.cluster) for one in mixed.documents()}) == len(reports()) / len(LANGUAGES)
    for cluster in mixed.clusters():
        assert tuple(cluster.labels) == LANGUAGES
        for language, label in cluster.labels.items():
            own = {
                phrase for one in mixed.documents(cluster=cluster.id, language=language) for phrase in one.keyphrases
            }
            assert set(label.split(", ")) <= own


def test_categories_taught_in_english_hold_in_the_other_languages(mixed):
    mixed.learn({f"{subject}-{number}-en": subject for subject in REPORTS for number in range(3)})
    assert all(one.suggested_category == subject_of(one) for one in mixed.documents())
    assert all(mixed.get(f"{subject}-1-zh").categories == (subject,) for subject in REPORTS)


def test_a_search_adds_what_means_the_same_after_the_best_literal_match(mixed):
    found = mixed.search("процентная ставка")
    assert (found.hits[0].id, found.hits[0].by_meaning) == ("bank-0-ru", False)
    assert {hit.id for hit in found.hits[1:3] if hit.by_meaning} == {"bank-0-en", "bank-0-zh"}
    assert {subject_of(hit) for hit in found.hits} == {"bank"}
    assert sum(value.count for value in found.facets["language"]) == found.documents == len(found.hits)
    assert {one.id for one in mixed.documents("процентная ставка")} == {hit.id for hit in found.hits}


def test_filters_exclusions_quotations_and_sorting_bind_hits_by_meaning(mixed):
    def ids(query, **options):
        return [hit.id for hit in mixed.search(query, **options).hits]

    assert {name[-2:] for name in ids("earthquake", language="zh")} == {"zh"}
    assert "quake-3-ru" in ids("earthquake") and "quake-3-ru" not in ids("earthquake -цунами")
    assert ids('"interest rate"') == ["bank-0-en"]
    assert ids("15% 2024") == []
    assert ids("earthquake", cluster=mixed.get("bank-0-en").cluster) == []
    newest_first = ids("earthquake", sort="-year", limit=20)
    assert set(newest_first) == set(ids("earthquake", limit=20))
    assert [name[6] for name in newest_first] == sorted((name[6] for name in newest_first), reverse=True)


def test_a_deletion_by_query_never_goes_by_meaning(mixed):
    assert mixed.search("sports competition").total > 0
    assert delete_matching(mixed.collection, "sports competition", Filters()).deleted == 0

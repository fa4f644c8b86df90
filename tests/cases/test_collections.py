"""Footers, copies, long documents and new subjects."""

import random

from analogon.operations.clusters.browsing import list_clusters
from analogon.operations.clusters.edits import rename_cluster
from analogon.operations.clusters.history import history
from tests.notes import SUBJECTS, note, notes

FOOTER = (
    "This message is confidential and intended solely for the addressee. Northwind Holdings accepts no liability "
    "for unauthorised disclosure. Please notify the compliance office and unsubscribe from the mailing list."
)
STORY = (
    "On {} May the river flooded the old orchard below the mill, and the growers spent the night carrying young apple "
    "trees to higher ground. The mayor promised a new embankment before the next harvest, although the council has "
    "not yet found the money. Insurers will inspect the damage to the cider presses within a week, and the school "
    "has opened its gymnasium to families whose cellars are still full of water. Filed {} at noon."
)


def subjects_of_clusters(pile):
    found = {}
    for record in pile.documents():
        found.setdefault(record.cluster, set()).add(record.id.partition("-")[0])
    return sorted(map(sorted, found.values()))


def all_terms(clusters):
    return [term for cluster in clusters for term in (cluster.label, *cluster.terms, *all_terms(cluster.children))]


def test_a_footer_on_half_the_documents(pile):
    records = notes(24, sentences=3)
    for record in random.Random(0).sample(records, len(records) // 2):
        record["text"] += f"\n\n{FOOTER}"
    pile.add(records)
    shown = all_terms(pile.clusters()) + [phrase for record in pile.documents() for phrase in record.keyphrases]
    assert not {"confidential", "northwind", "liability", "compliance"} & set(" ".join(shown).lower().split())
    assert subjects_of_clusters(pile) == [[subject] for subject in sorted(SUBJECTS)]
    found = pile.search("Northwind liability")
    assert found.documents == found.total == len(records) // 2


def test_eighty_copies_of_one_story(pile):
    copies = [{"id": f"copy-{n}", "text": STORY.format(n % 28 + 1, 1950 + n)} for n in range(80)]
    pile.add(notes(20) + copies)
    found = pile.search("embankment")
    assert (found.total, {(hit.copies, hit.versions) for hit in found.hits}) == (80, {(0, 79)})
    found = pile.search("embankment", fold_versions=True)
    assert (found.total, [hit.copies for hit in found.hits]) == (1, [79])
    assert [hit.copies for hit in pile.similar(text="flooded embankment", fold_versions=True)] == [79]
    assert subjects_of_clusters(pile) == [["astronomy"], ["baking"], ["copy", "orchard"], ["railway"]]
    assert sum(record.duplicate_of is None for record in pile.documents("embankment")) == 1


def test_only_the_same_text_folds_or_takes_a_given_category(pile):
    story = STORY.format(3, 1950)
    texts = {"yes": f"{story} The growth is malignant.", "no": f"{story} The growth is not malignant."}
    texts |= {
        "cold": f"{story} It was -18 outside.",
        "mild": f"{story} It was 18 outside.",
        "again": f" {texts['yes']}\n",
    }
    pile.add([*notes(10), *({"id": name, "text": text} for name, text in texts.items())])

    hits = pile.search("embankment").hits
    assert sorted((hit.copies, hit.versions) for hit in hits) == [(0, 4), (0, 4), (0, 4), (1, 3)]
    assert len({hit.duplicate_of or hit.id for hit in hits}) == 1
    assert {hit.id for hit in pile.similar("yes", limit=3)} == {"no", "cold", "mild"}
    assert not texts.keys() & {hit.id for hit in pile.similar("yes", fold_versions=True)}

    pile.learn({"yes": "positive", "railway-0": "other"})
    assert {name for name in texts if pile.categories_of(name).is_example} == {"yes", "again"}


def test_a_pasted_version_comes_before_its_siblings(pile):
    pile.add([*notes(10), *({"id": f"copy-{n}", "text": STORY.format(n % 28 + 1, 1950 + n)} for n in range(50))])
    assert [pile.similar(text=STORY.format(n % 28 + 1, 1950 + n))[0].id for n in (7, 31)] == ["copy-7", "copy-31"]


def test_title_matter_does_not_decide_the_subject(pile):
    title_matter = "\n".join(note("railway", 900 + page, sentences=25)["text"] for page in range(2))
    body = "\n".join(note("astronomy", 900 + page, sentences=25)["text"] for page in range(30))
    pile.add([*notes(15), {"id": "book", "text": f"{title_matter}\n{body}"}])
    book = pile.get("book")
    assert book.cluster == pile.get("astronomy-0").cluster
    assert {hit.id.partition("-")[0] for hit in pile.similar("book")} == {"astronomy"}
    assert all(set(phrase.lower().split()) & set(SUBJECTS["astronomy"].split()) for phrase in book.keyphrases[:10])


def test_a_phrase_at_the_end_of_three_million_characters(pile):
    page = note("railway", 0, sentences=200)["text"]
    text = "\n\n".join([page] * (3_000_000 // len(page) + 1) + ["At last the amber lighthouse came into sight."])
    pile.add([*notes(2), {"id": "long", "text": text}])
    (hit,) = pile.search('"amber lighthouse"').hits
    assert hit.id == "long"
    assert "At last the <mark>amber lighthouse</mark>" in hit.snippet.replace("</mark> <mark>", " ")


def test_forty_documents_on_a_new_subject(pile):
    pile.add([record for record in notes(70) if not record["id"].startswith("baking")])
    rename_cluster(pile.collection, pile.get("orchard-0").cluster, "Fruit growing")
    before = {cluster.id: cluster.label for cluster in pile.clusters()}

    pile.add(note("baking", number) for number in range(40))
    assert len(history(pile.collection).runs) == 1
    assert sum(cluster.size for cluster in pile.clusters()) == 250
    assert history(pile.collection).drift.unfamiliar == 40

    after = {cluster.id: cluster.label for cluster in pile.recluster()}
    new = pile.get("baking-0").cluster
    assert list_clusters(pile.collection).new == [new]
    assert after == before | {new: after[new]}
    assert subjects_of_clusters(pile) == [[subject] for subject in sorted(SUBJECTS)]


def test_letters_on_one_form_are_not_duplicates(pile):
    places = ["Paris", "Berlin", "Madrid", "Oslo", "Lima", "Cairo", "Tokyo", "Rome"]
    form = (
        "Dear customer, your order number {} has been shipped from our warehouse to {} today. Please check the parcel "
        "on arrival and report any damage to our office within five working days. Payment of {} euros is due by bank "
        "transfer at the end of the month, as agreed in the contract."
    )
    pile.add(form.format(1000 + 37 * number, place, 20 + number) for number, place in enumerate(places))
    assert pile.search("parcel").total == len(places)

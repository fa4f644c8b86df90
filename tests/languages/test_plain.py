"""Languages with no analyser, through the whole product."""

from itertools import combinations

SUBJECTS = {
    "de-rail": ("Der {} und die {} sind für den {} nicht mehr da.", "Zug Brücke Bahnhof Fahrplan Gleis"),
    "de-bread": ("Der {} und die {} sind für den {} nicht mehr da.", "Teig Hefe Ofen Roggen Bäcker"),
    "kk-school": ("Бұл {} және {} үшін {} емес.", "мектеп оқушы мұғалім сабақ кітап"),
}


def test_german_and_kazakh_are_stored_searched_and_clustered_by_their_words(pile):
    pile.add(
        {"id": f"{subject}-{number}", "text": sentence.format(*words)}
        for subject, (sentence, vocabulary) in SUBJECTS.items()
        for number, words in enumerate(combinations(vocabulary.split(), 3))
    )
    assert (pile.get("de-rail-0").language, pile.get("kk-school-0").language) == ("de", "kk")
    assert pile.search("brücke").total == pile.search("мұғалім").total == 6
    members = [{record.id.rpartition("-")[0] for record in pile.documents(cluster=one.id)} for one in pile.clusters()]
    assert sorted(map(sorted, members)) == [[subject] for subject in sorted(SUBJECTS)]

import pytest

from analogon.errors import NotFoundError
from analogon.operations.documents.comparing import compare, duplicates_of
from analogon.operations.documents.passages import PART_CHARACTERS, passage
from analogon.operations.documents.stored import get_entry
from tests.notes import note, notes


def marked(part):
    return [(piece.text, piece.phrase) for piece in part.pieces if piece.phrase]


@pytest.mark.parametrize("unit", ["A frost came. ", "图书馆开放", "x"])
def test_the_parts_of_a_text_join_into_it(pile, unit):
    text = unit * (50_000 // len(unit))
    pile.add([{"id": "long", "title": "Frost", "text": text}])
    entry = get_entry(pile.collection, "long")
    terms = {phrase.term: phrase.text for phrase in entry.description.keyphrases}
    parts = [passage(entry, terms, part=number, query="frost 图书") for number in (1, 2, 3)]
    texts = ["".join(piece.text for piece in part.pieces) for part in parts]
    assert "".join(texts) == entry.document.text
    assert max(map(len, texts)) <= PART_CHARACTERS
    assert {piece.text for part in parts for piece in part.pieces if piece.matched} <= {"frost", "图书"}
    with pytest.raises(NotFoundError, match="its last is 3"):
        passage(entry, terms, part=4)


def test_compared_documents_have_their_shared_terms_marked_in_each_ones_own_form(pile):
    texts = {"a": "Ремонт железной дороги закончен.", "b": "Новую железную дорогу строят в горах.", "c": "Tea is hot."}
    pile.add([{"id": name, "text": text} for name, text in texts.items()])
    both = compare(pile.collection, "a", "b")
    assert marked(both.left.passage) == [("железной дороги", "железная дорога")]
    assert marked(both.right.passage) == [("железную дорогу", "железная дорога")]
    assert (both.shared_terms[0], both.duplicates) == ("железная дорога", False)
    assert compare(pile.collection, "a", "c").shared_terms == []


def test_copies_know_of_each_other(pile):
    pile.add([*notes(2), note("orchard", 0) | {"id": "copy"}])
    assert [other.id for other in duplicates_of(pile.collection, "copy")] == ["orchard-0"]
    assert duplicates_of(pile.collection, "orchard-1") == []
    assert compare(pile.collection, "copy", "orchard-0").duplicates

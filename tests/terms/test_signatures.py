import random
import re

import numpy as np
import pytest

from analogon.arrays import pack, unpack
from analogon.documents import Document
from analogon.terms.signatures import SignatureIndex, duplicate_groups, signatures
from tests.terms.texts import FOOTER, NOUNS, corpus_of, prose

MONTHS = ["January", "April", "June", "October"]
CITIES = ["Boston", "Denver", "Lisbon", "Oslo", "Madrid", "Vienna"]


def groups_of(*texts):
    return duplicate_groups(signatures(corpus_of(*texts))).tolist()


def edited(text, seed):
    words, generator = text.split(), random.Random(seed)
    for place in generator.sample(range(len(words)), len(words) // 20):
        words[place] = generator.choice(NOUNS)
    return " ".join(words)


def test_identical_texts_are_one_group_however_short():
    assert groups_of("Frost.", "Hail.", "Frost.", prose(1), prose(1)) == [0, 1, 0, 3, 3]


def test_texts_without_words_duplicate_nothing():
    assert groups_of() == []
    assert groups_of("", "!!!", "???") == [0, 1, 2]
    empty = signatures(corpus_of("!!!"))
    assert len(SignatureIndex.of(empty).matches(empty)[0]) == 0


@pytest.mark.parametrize("sentences", [5, 12, 100])
def test_copies_with_one_word_in_twenty_changed_join_their_source(sentences):
    sources = [prose(seed, sentences) for seed in range(30)]
    assert groups_of(*sources, *map(edited, sources, range(30))) == [*range(30), *range(30)]


@pytest.mark.parametrize(
    "dated",
    [
        lambda day: f"2024-{day % 12 + 1:02}-{day % 28 + 1:02}. {prose(1, 2)}",
        lambda day: f"{prose(1, 5)} Published on {day % 28 + 1} {MONTHS[day % 4]} {2000 + day}.",
        lambda day: Document("d", prose(1, 5), title=f"Bulletin of {MONTHS[day % 4]} {day}"),
    ],
)
def test_eighty_copies_with_different_dates_are_one_group(dated):
    assert set(groups_of(*map(dated, range(80)))) == {0}


def test_a_copy_may_have_its_own_headline_dateline_and_ending():
    story = prose(1, 30)
    first = Document("d", story, title="Council approves the long delayed plan for a new harbour bridge")
    second = Document("d", story, title="Fishing fleet fears higher tolls after vote in the town hall")
    assert groups_of(first, second, f"Boston, 3 April 2024. {story} {prose(2, 2)}") == [0, 0, 0]


@pytest.mark.parametrize(
    "template",
    [
        "Order {number} has been shipped.",
        "Order {number} for one {noun} has left our warehouse and should reach {city} within three working days.",
        "The weather service expects light rain and a fresh westerly wind in {city} tomorrow, and advises drivers to "
        "allow more time for their journeys during the morning and evening rush hours.",
    ],
)
def test_short_texts_on_one_template_are_not_duplicates(template):
    texts = [template.format(number=100 + row, noun=NOUNS[row], city=city) for row, city in enumerate(CITIES)]
    assert groups_of(*texts) == list(range(len(texts)))


@pytest.mark.parametrize("layout", ["{own}\n\n{long}", "{short}\n\n{own}\n\n{long}"])
def test_texts_that_a_shared_footer_outweighs_are_not_duplicates(layout):
    footer = re.sub("|".join(NOUNS), lambda noun: noun[0][::-1], prose("footer", 60))
    notes = [" ".join(random.Random(seed).sample(NOUNS, 9)) for seed in range(20)]
    texts = [layout.format(own=note, short=FOOTER, long=footer) for note in notes]
    assert groups_of(*texts, texts[3]) == [*range(20), 3]


def test_a_footer_with_little_or_no_text_does_not_join_the_others_that_have_it():
    notes = ["", "Many thanks.", "Printer broken again.", "Please call back.", prose(1, 1), prose(2, 1)]
    assert groups_of(*(f"{note}\n\n{FOOTER} {prose('footer', 20)}" for note in notes)) == list(range(len(notes)))


def test_groups_do_not_depend_on_order_or_batches():
    texts = [edited(prose(seed % 7), seed) for seed in range(40)]
    order = random.Random(0).sample(range(40), 40)
    shuffled = duplicate_groups([signatures(corpus_of(texts[row]))[0] for row in order])
    straight = np.array(groups_of(*texts))[order]
    assert len(set(straight)) < 20
    assert ((shuffled[:, None] == shuffled) == (straight[:, None] == straight)).all()


def test_later_documents_find_their_duplicates_in_a_stored_index():
    index = unpack(pack(SignatureIndex.of(signatures(corpus_of(*map(prose, range(20)), "Frost.")))), SignatureIndex)
    later = signatures(corpus_of(prose(99), edited(prose(7), 0), "Frost."))
    assert [rows.tolist() for rows in index.matches(later)] == [[1, 2], [7, 20]]
    assert [rows.tolist() for rows in SignatureIndex.of([]).matches(later)] == [[], []]

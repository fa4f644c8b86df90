import pytest

from analogon.documents import Document
from analogon.languages.analysis import analyse
from analogon.terms.vocabulary import WordRules, build_vocabulary
from analogon.vectors.bag import bags


def counts_of(*documents, stop_words=()):
    corpus = analyse(documents)
    lemmas = dict(zip(corpus.lexicon.terms.tolist(), corpus.lexicon.lemmas, strict=True))
    return [
        {lemmas[term]: count for term, count in zip(bag.terms.tolist(), bag.counts.tolist(), strict=True)}
        for bag in bags(corpus, build_vocabulary([corpus], WordRules(stop_words)))
    ]


def test_the_title_the_opening_and_names_count_for_more():
    (counts,) = counts_of(Document("a", "Погода" + " и" * 100 + " яблони, яблоня в Москве", title="Сады"))
    assert counts == pytest.approx({"сад": 3, "погода": 2, "яблоня": 2, "москва": 1.5})


def test_stop_words_are_left_out_and_a_text_without_words_has_an_empty_bag():
    first, second = counts_of(Document("a", "the frost in the orchard"), Document("b", "!!!"), stop_words=("frost",))
    assert (set(first), second) == ({"orchard"}, {})


def test_a_bag_does_not_depend_on_its_batch():
    one, other = Document("a", "Frost hit the orchards.", title="Frost"), Document("b", "Trains run late in frost.")
    assert counts_of(other, one)[1] == counts_of(one)[0]

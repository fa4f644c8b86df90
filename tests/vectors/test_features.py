import pytest

from analogon.documents import Document
from analogon.errors import InvalidInputError
from analogon.languages.analysis import analyse
from analogon.terms.rules import PhraseList
from analogon.terms.vocabulary import WordRules, build_vocabulary
from analogon.vectors.features import KINDS, Batch, count_values, count_words, parse_mixture


def counts_of(*documents, stop_words=()):
    corpus = analyse(documents)
    lemmas = dict(zip(corpus.lexicon.terms.tolist(), corpus.lexicon.lemmas, strict=True))
    return [
        {lemmas[term]: count for term, count in zip(bag.terms.tolist(), bag.counts.tolist(), strict=True)}
        for bag in count_words(corpus, build_vocabulary([corpus], WordRules(stop_words)))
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


def test_a_mixture_has_shares_whatever_its_order_and_spelling():
    shares = {"lz78": 0.25, "metadata.dc:creator": 0.25, "words": 0.5}
    assert list(parse_mixture("words=2, lz78,metadata.dc:creator").items()) == list(shares.items())
    assert parse_mixture("metadata.dc:creator:.5+lz78 = 0.5+words") == shares


@pytest.mark.parametrize("text", ["", "word", "words,", "words=0", "words=-1", "words=nan", "words,words", "metadata."])
def test_a_bad_mixture_is_refused(text):
    with pytest.raises(InvalidInputError, match="features"):
        parse_mixture(text)


def test_authors_match_in_a_list_and_in_one_cell():
    assert count_values(["Li  Yang; DU YAO;"]).terms.tolist() == count_values(["Du Yao", "Li Yang"]).terms.tolist()
    assert len(count_values(["Li, Yang; Du, Yao"]).terms) == 2


def test_each_kind_counts_its_own_terms_plainly():
    documents = [Document("", "Новая железная дорога открыта. По железной дороге везут уголь.", "Дорога")]
    batch = Batch(documents, build_vocabulary([analyse(documents)]))

    def count(kind, text):
        (found,) = KINDS[kind](batch)
        return found.counts[found.terms == PhraseList.of([text]).terms[0]].sum()

    assert [count("words", text) for text in ("дорога", "железная дорога", "по")] == [3, 0, 0]
    assert [count("composite-terms", text) for text in ("дорога", "железная дорога", "новая железная дорога")] == [
        0,
        2,
        1,
    ]
    assert [count("semantic-strings", text) for text in ("железная дорога", "новая железная дорога")] == [2, 0]

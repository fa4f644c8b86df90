import pytest

from analogon.languages import uyghur
from analogon.languages.corpus import Tag


@pytest.mark.parametrize(
    "forms",
    [
        "مەكتەپ مەكتەپلەر مەكتەپنىڭ مەكتەپكە مەكتەپتە مەكتەپتىن مەكتىپى مەكتەپلىرىمىزدە",
        "بالا بالىلار بالىسى بالىغا بالىنى",
        "باش بېشى بېشىدا باشلار",
        "ئوغۇل ئوغلى ئوغۇللار",
        "ياز يازدا",
        "يازدى يېزىش يازغان يازىدۇ يېزىلغان",
        # None of the stems below is in a word list.
        "دەپتەر دەپتىرى دەپتەرلەر دەپتەرگە دەپتىرىنىڭ",
        "دېرىزە دېرىزىلەر دېرىزىسى دېرىزىدىن",
        "كومپيۇتېر كومپيۇتېرلار كومپيۇتېرنى كومپيۇتېرىمىز",
        "گۇرۇپپا گۇرۇپپىسى گۇرۇپپىلارغا",
        "ئوقۇغۇچى ئوقۇغۇچىلار ئوقۇغۇچىسى",
        "تەبرىكلىدى تەبرىكلەپ تەبرىكلىگەن تەبرىكلەيدۇ تەبرىكلەش",
    ],
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len({uyghur.analyse_word(form).lemma for form in forms.split()}) == 1


@pytest.mark.parametrize("words", ["بالا بال", "ئات ئاتا", "باش بەش", "يازدا يازدى", "بىلىم بىلدى", "قول قۇل"])
def test_different_words_stay_apart(words):
    first, second = map(uyghur.variants, words.split())
    assert set(first).isdisjoint(second)


@pytest.mark.parametrize("forms", ["تاختا تاختىسى", "دەپتەر دەپتىرىم"])
def test_a_doubtful_ending_is_read_both_ways(forms):
    first, second = map(uyghur.variants, forms.split())
    assert set(first) & set(second)


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("\ufee3\ufeea\ufedb\ufe98\ufeea\ufb56", "مەكتەپ"),
        ("\ufeb7\ufeea\ufeeb\ufeea\ufeae", "شەھەر"),
        ("مهكتهپ", "مەكتەپ"),
        ("هاۋا", "ھاۋا"),
        ("کـــیتاب", "كىتاب"),
    ],
)
def test_normalisation(written, normal):
    assert uyghur.normalise(written) == normal


@pytest.mark.parametrize(
    ("word", "tag"),
    [("كىتابلار", Tag.NOUN), ("ئىجتىمائىي", Tag.ADJECTIVE), ("ئوقۇيدۇ", Tag.VERB), ("باشقۇرۇش", Tag.VERBAL_NOUN)],
)
def test_tags(word, tag):
    assert uyghur.analyse_word(word).tag == tag

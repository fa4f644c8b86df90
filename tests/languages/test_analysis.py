import doctest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analogon.arrays import pack, unpack
from analogon.documents import Document
from analogon.languages import characters, phrases
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus, Gap, Tag
from analogon.languages.tokens import MAX_WORD
from tests.languages.texts import TEXTS, corpus_of, spellings_of


def described(corpus, document=0):
    lexicon, span = corpus.lexicon, slice(*corpus.bounds[document : document + 2])
    words = corpus.words[span]
    columns = (lexicon.terms[words], lexicon.stop[words], corpus.starts[span], corpus.tags[span], corpus.gaps[span])
    return corpus.languages[document], corpus.title_sizes[document], [column.tolist() for column in columns]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't use C++ or C# in the U.S.", "Don't use C++ or C# in the U.S"),
        ("GPS-7, 5G и Ту154", "GPS 7 5G и Ту154"),
        ("l'eau of 'quotes'", "l eau of quotes"),
        ("用Python写代码", "用 Python 写 代码"),
        ("圖書館採購新書", "圖書館 採購 新書"),
        ("2024-يىلى 5كۈن", "2024 يىلى 5 كۈن"),
        ("a\0b\ud800c", "a b c"),
        ("!!! 123", "123"),
        ("", ""),
    ],
)
def test_words(text, words):
    assert spellings_of(corpus_of(text)) == words.split()


@pytest.mark.parametrize(
    ("text", "openers"),
    [
        ("It froze. The buds died! Why? Nobody knows.", "It The Why Nobody"),
        ("Ask Dr. Green, e.g. on Monday, or J. R. Green.", "Ask"),
        ("See fig. 3 at example.org for version 2.1.", "See"),
        ("The frost that came in the second week of\nMay killed the buds.", "The"),
        ("Late frost\nThe buds died.", "Late The"),
        ("В 1990 г. на ул. Садовой жил А. С. Садовник. Он уехал.", "В Он"),
        ("«Уже поздно.» Все ушли.", "Уже Все"),
        ("图书馆开放。欢迎参观", "图书馆 欢迎"),
        ("بالا كەلدى. ئۇ ئوقۇيدۇ", "بالا ئۇ"),
    ],
)
def test_sentences(text, openers):
    corpus = corpus_of(text)
    assert [
        word for word, gap in zip(spellings_of(corpus), corpus.gaps, strict=True) if gap >= Gap.SENTENCE
    ] == openers.split()


def test_gaps():
    gaps = corpus_of("one two-three, four\r\n\r\nfive六", title="Title").gaps.tolist()
    assert gaps == [Gap.PARAGRAPH, Gap.PARAGRAPH, Gap.SPACE, Gap.HYPHEN, Gap.PUNCTUATION, Gap.PARAGRAPH, Gap.NONE]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The library stays open until nine."),
        ("en", "Die cast metal parts"),
        ("ru", "Датчик GPS-7 прошёл проверку 质量检测 в марте"),
        ("zh", "圖書館採購新書"),
        ("ug", "بالىلار مەكتەپكە باردى"),
        ("de", "Der Bahnhof wird im Sommer renoviert."),
        ("fr", "La bibliothèque est ouverte pour les enfants dans la soirée."),
        ("es", "La biblioteca está abierta para los niños por la tarde."),
        ("tr", "Kütüphane akşam çocuklar için açık ve çok kalabalık."),
        ("kk", "Қаладағы мектептер және кітапханалар жазда жөнделеді."),
        ("uk", "Бібліотека відкрита для дітей і їхніх батьків."),
        ("ar", "افتتحت المكتبة في المدينة هذا الصباح"),
        ("fa", "کتابخانه برای کودکان باز است و این خوب است"),
        ("ja", "図書館で本を読みます"),
        ("ko", "도서관은 아홉 시까지 엽니다"),
        ("el", "Η βιβλιοθήκη είναι ανοιχτή"),
        ("und", "!!! 123"),
    ],
)
def test_language(language, text):
    assert corpus_of(text).languages == [language]


def test_a_stated_language_decides_how_words_are_read():
    detected, stated = corpus_of("Die Kinder"), corpus_of("Die Kinder", language="de-AT")
    assert stated.languages == ["de-AT"]
    assert stated.lexicon.stop[stated.words].tolist() == [True, False]
    assert not detected.lexicon.stop.any()


@pytest.mark.parametrize(
    ("text", "word", "lemma", "tag"),
    [
        ("Нож из стали", "стали", "сталь", Tag.NOUN),
        ("Цены стали выше", "стали", "стать", Tag.VERB),
        ("в течение года", "течение", "течение", Tag.PREPOSITION),
        ("быстрое течение реки", "течение", "течение", Tag.NOUN),
        ("в Москве", "Москве", "москва", Tag.PROPER_NOUN),
        ("новая дoрoга", "дoрoга", "дорога", Tag.NOUN),
        ("They will design a bridge", "design", "design", Tag.VERB),
        ("The design of a bridge", "design", "design", Tag.NOUN),
        ("Farmers use nets", "use", "use", Tag.VERB),
        ("The children wrote", "children", "child", Tag.NOUN),
        ("採購圖書", "圖書", "图书", Tag.NOUN),
    ],
)
def test_lemma_and_tag_in_context(text, word, lemma, tag):
    corpus = corpus_of(text)
    place = spellings_of(corpus).index(word)
    assert (corpus.lexicon.lemmas[corpus.words[place]], corpus.tags[place]) == (lemma, tag)


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("The war is not in US news", "war US news"),
        ("Война и мир, которые он читал", "Война мир читал"),
        ("我们的图书馆已经开放了", "图书馆 开放"),
        ("ئۇ مەكتەپ ۋە كىتاب ھەققىدە دېدى", "مەكتەپ كىتاب"),
        ("カメラとレンズです", "カメラ レンズ"),
        ("Der Bahnhof wird im Sommer renoviert.", "Bahnhof Sommer renoviert"),
    ],
)
def test_stop_words(text, content):
    corpus = corpus_of(text)
    assert [corpus.lexicon.spellings[word] for word in corpus.words if not corpus.lexicon.stop[word]] == content.split()


@pytest.mark.parametrize("letter", "aя图ب")
def test_one_giant_word_is_cut_up_and_nothing_is_lost(letter):
    words = spellings_of(corpus_of(letter * 100_000))
    assert max(map(len, words)) <= MAX_WORD
    assert "".join(words) == letter * 100_000


def test_no_documents():
    assert len(analyse([])) == 0


@given(TEXTS, TEXTS)
def test_offsets_give_back_the_spellings(title, text):
    document = Document("d", text, title)
    corpus = unpack(pack(analyse([document])), Corpus)
    spans = list(zip(corpus.starts, corpus.ends, strict=True))
    assert [document.full_text[start:end] for start, end in spans] == spellings_of(corpus)
    assert corpus.title_sizes[0] == sum(end <= len(title) for _, end in spans)


@given(
    st.lists(st.builds(Document, st.just("d"), TEXTS, TEXTS, language=st.sampled_from([None, "de", "ru"])), max_size=4)
)
def test_a_document_does_not_depend_on_its_batch(documents):
    batch = analyse(documents)
    for place, document in enumerate(documents):
        assert described(batch, place) == described(analyse([document]))


@pytest.mark.parametrize("module", [characters, phrases])
def test_docstring_examples(module):
    result = doctest.testmod(module)
    assert result.attempted
    assert not result.failed

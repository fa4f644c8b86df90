import random

import pytest

from analogon.documents import Document
from analogon.terms.vocabulary import build_vocabulary
from tests.terms.texts import FOOTER, NOUNS, corpus_of, described, everything, prose


def counted_words(texts, text):
    corpus = corpus_of(text)
    content = build_vocabulary([corpus_of(*texts)]).content(corpus)
    return {corpus.lexicon.spellings[word].lower() for word in corpus.words[content]}


@pytest.mark.parametrize(
    "footed",
    [
        lambda seed: f"{prose(seed)}\n\n{FOOTER}",
        lambda seed: f"{prose(seed, 1)}\n\n{FOOTER} {FOOTER}",
        lambda seed: f"{prose(seed)[:-1]} {FOOTER}",
        lambda seed: f"Copyright {2000 + seed} Northwind Holdings.\n\n{prose(seed)}",
    ],
)
def test_a_footer_on_half_the_documents_is_in_no_term(footed):
    texts = [footed(seed) if seed % 2 else prose(seed) for seed in range(16)]
    assert counted_words(texts, footed(99)) <= set(NOUNS) | {"near"}
    for description in described(texts):
        assert description.keyphrases
        assert {word.lower() for term in everything(description) for word in term.split()} <= set(NOUNS) | {"near"}


def test_a_summary_holds_no_boilerplate():
    texts = [f"{prose(seed, 2)}\n\n{FOOTER}" for seed in range(12)]
    start, end = described(texts)[0].summary[-1]
    assert Document("d", texts[0]).full_text[start:end] in prose(0, 2)


def test_the_words_of_a_footer_still_count_elsewhere():
    texts = [f"{prose(seed)} {FOOTER}" for seed in range(12)]
    assert "newsletter" in counted_words(texts, "Our club prints a newsletter.")


def test_a_passage_that_few_documents_quote_counts():
    texts = [f"{prose(seed)} {FOOTER * (seed < 3)}" for seed in range(40)]
    assert "liability" in counted_words(texts, texts[0])


def test_copies_of_a_story_are_not_boilerplate():
    texts = [f"Sent on day {day}. {FOOTER} {prose('story')}" for day in range(40)] + [prose(seed) for seed in range(20)]
    assert "liability" in counted_words(texts, texts[0])


def test_a_shared_title_is_not_boilerplate():
    texts = [Document("d", prose(seed), title="Frost damage in northern vineyards") for seed in range(20)]
    assert "vineyards" in counted_words(texts, texts[0])


def test_documents_made_only_of_shared_sentences_keep_them():
    pool = [prose(seed, 1) for seed in range(12)]
    texts = [" ".join(random.Random(seed).sample(pool, 4)) for seed in range(40)]
    assert counted_words(texts, texts[0]) == counted_words([], texts[0])

"""Invented texts and shorthands for the tests of terms."""

import random

from analogon.documents import Document
from analogon.languages.analysis import analyse
from analogon.terms.describing import describe
from analogon.terms.vocabulary import WordRules, build_vocabulary

NOUNS = """apple orchard river bridge engine harbour violin glacier market lantern tunnel meadow furnace compass ladder
kitchen village mountain library forest bicycle garden island doctor teacher window planet castle desert farmer sailor
pencil blanket candle valley museum rabbit turbine canal cottage barrel anchor saddle chimney cellar mirror basket
kettle wagon statue""".split()  # noqa: SIM905
LINKS = ["near the", "and a", "with the", "from a", "under the", "of the"]
FOOTER = (
    "This message is confidential and intended for the named recipient only. Northwind Holdings accepts no liability "
    "for errors or omissions. To stop receiving the weekly newsletter, contact our subscription department."
)


def prose(seed, sentences=8):
    """Sentences of twelve words, which no two seeds share."""
    choose = random.Random(seed).choice
    return " ".join(
        f"The {choose(NOUNS)} {choose(NOUNS)} " + " ".join(f"{choose(LINKS)} {choose(NOUNS)}" for _ in range(3)) + "."
        for _ in range(sentences)
    )


def corpus_of(*texts):
    return analyse([text if isinstance(text, Document) else Document("d", text) for text in texts])


def described(texts, method="auto", limit=15, **rules):
    """The descriptions of the texts as one collection."""
    corpus = corpus_of(*texts)
    return describe(corpus, build_vocabulary([corpus], WordRules(**rules)), method, limit)


def alone(text, method="auto", limit=15):
    """The description of a text with no collection."""
    return describe(corpus_of(text), build_vocabulary([]), method, limit)[0]


def keyphrases(description):
    return [phrase.text for phrase in description.keyphrases]


def everything(description):
    return [*keyphrases(description), *description.composite_terms, *description.semantic_strings]

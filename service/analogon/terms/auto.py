"""The default key phrase method: a linear score over features drawn from all the other methods.

benchmarks/fit_keyphrases.py fits the weights in weights.json. Most apply to any text. The rest apply to one kind of
text only, so that the quirks of one training set do not affect other texts.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from analogon.arrays import Floats, Mask
from analogon.languages.corpus import Gap, Grammar, Tag
from analogon.terms.evidence import Evidence, take_or_zero
from analogon.terms.spans import mark_outranked

Weights = dict[str, dict[str, float]]
"""For each kind of text, the weight of each feature."""

_SHORT_TO_LONG = (200, 600)
"""In tokens. A text between the two is partly of each kind."""
_ARTICLE_TO_PAPER = (1200, 2400)
"""The long training texts are news, which favours names and opening lines. Papers must not inherit that."""
_HIGH_COUNT = 30
"""Few phrases occur more often than this in a training text."""
_PHRASE_BONUS = np.float32(1.5)
_FRONT_MATTER_PENALTY = np.float32(3)
_FRONT_DIVISOR = 10
"""Front matter stands in the first tenth of a text."""
_REDUNDANCY_PENALTY = 2.4
"""Subtracted from the log-odds of a phrase that repeats a better one. Halved in Chinese abstracts, whose keys nest."""
_MIN_LOG_ODDS = -13.0
"""A score of 0 would drop its phrase, so the odds must not underflow."""
Features = Iterator[tuple[str, NDArray[np.floating[Any]] | Mask]]

_REFERENCE_DOCUMENTS = 500
"""Counts over a collection are scaled to one of this size."""
_PRIOR_DOCUMENTS = 100
"""Added to the size of every collection, so that the counts of a small one carry little weight."""
_LETTERS_PER_HAN = 3


def auto(evidence: Evidence, weights: Weights | None = None) -> Floats:
    """Each candidate's odds of being a key phrase, as a share of the best odds in its document."""
    weights = weights or load_weights()
    owners, shares = evidence.phrases.owners, kinds_of_text(evidence)
    sums = {kind: np.zeros(len(owners), np.float32) for kind in weights if shares[kind].any()}
    # A matrix product would round differently depending on a row's position in the batch.
    for name, values in features(evidence):
        for kind, total in sums.items():
            if name in weights[kind]:
                total += np.float32(weights[kind][name]) * values
    scores = np.zeros(len(owners), np.float32)
    for kind, total in sums.items():
        scores += shares[kind][owners] * total
    scores += _long_text_log_odds(evidence, (shares["long"] - shares["article"])[owners])
    fragments = (evidence.counts > 1) & ~evidence.stands_alone
    scores -= _REDUNDANCY_PENALTY * shares["long"][owners] * fragments
    redundant = mark_outranked(evidence.phrases, scores, share=0.75) | _mark_name_variants(evidence, scores)
    scores -= _REDUNDANCY_PENALTY * (1 - shares["short Chinese"][owners] / 2) * redundant
    best = np.full(len(evidence.corpus), -np.inf, np.float32)
    np.maximum.at(best, owners, scores)
    odds: Floats = np.exp(np.maximum(scores - best[owners], _MIN_LOG_ODDS))
    return odds


def kinds_of_text(evidence: Evidence) -> dict[str, Floats]:
    """The degree, from 0 to 1, to which each document is of each kind."""
    corpus = evidence.corpus
    sizes = np.diff(corpus.bounds)
    long, paper = (np.interp(sizes, ends, (0, 1)).astype(np.float32) for ends in (_SHORT_TO_LONG, _ARTICLE_TO_PAPER))
    languages = np.array(corpus.languages, str)
    return {
        "any": np.ones_like(long),
        "short": 1 - long,
        "long": long,
        "article": long - paper,
        "short English": (languages == "en") * (1 - long),
        "short Chinese": (languages == "zh") * (1 - long),
        "Chinese": (languages == "zh").astype(np.float32),
        "Russian article": (languages == "ru") * (long - paper),
    }


def _long_text_log_odds(evidence: Evidence, paper: Floats) -> Floats:
    """Corrections for papers and books. The training sets have none, so these were set by inspection and not fitted.

    In a paper, phrases beat single words, and terms that occur only in the front matter are penalised. Beyond the
    counts seen in training, the odds grow in proportion to the count.
    """
    phrases, bounds = evidence.phrases, evidence.corpus.bounds
    lasts = phrases.occurrences.starts[phrases.offsets + phrases.counts - 1]
    front_ends = (bounds[:-1] + np.diff(bounds) // _FRONT_DIVISOR)[phrases.owners]
    front_matter = (lasts < front_ends) & ~evidence.filtered.title[phrases.firsts.starts]
    odds: Floats = paper * (_PHRASE_BONUS * (evidence.word_counts > 1) - _FRONT_MATTER_PENALTY * front_matter)
    odds += np.maximum(np.log(evidence.counts / _HIGH_COUNT), 0)
    return odds


@cache
def load_weights() -> Weights:
    return msgspec.json.decode(files(__package__).joinpath("weights.json").read_bytes(), type=Weights)


def _mark_name_variants(evidence: Evidence, scores: Floats) -> Mask:
    """Among names with the same last word, such as "Marie Curie" and "Curie", mark all but the best."""
    rows = np.flatnonzero(evidence.names)
    nodes = evidence.nodes.of_tokens[evidence.phrases.firsts.ends[rows] - 1]
    rows, nodes = rows[nodes >= 0], nodes[nodes >= 0]
    best = np.full(len(evidence.nodes.rows), -np.inf, np.float32)
    np.maximum.at(best, nodes, scores[rows])
    variants = np.zeros(len(scores), bool)
    variants[rows] = scores[rows] < best[nodes]
    return variants


def features(evidence: Evidence) -> Features:
    """Yield each feature's name and its value for every candidate. Collection features are 0 without a collection."""
    yield from _usage_features(evidence)
    yield from _shape_features(evidence)
    yield from _context_features(evidence)
    yield from _collection_features(evidence)
    yield from _word_features(evidence)


def _usage_features(evidence: Evidence) -> Features:
    phrases, candidates = evidence.phrases, evidence.candidates
    starts = phrases.firsts.starts
    yield "count", np.log(evidence.counts)
    yield "inverse count", 1 / evidence.counts
    yield "whole", evidence.whole_counts > 0
    yield "whole count", np.log1p(evidence.whole_counts)
    yield "early", np.exp((evidence.corpus.bounds[phrases.owners] - starts).astype(np.float32) / 100)
    yield "in title", evidence.filtered.title[starts]
    yield "whole in title", evidence.filtered.title[starts] & candidates.whole[phrases.order[phrases.offsets]]
    yield "opening word of a phrase", (evidence.sizes == 1) * evidence.share(candidates.cut_right[phrases.order])
    yield "closing part of a phrase", evidence.share(candidates.cut_left[phrases.order])
    yield "semantic string", evidence.entropies > 0
    yield "entropy", np.minimum(evidence.entropies, 2)


def _shape_features(evidence: Evidence) -> Features:
    corpus, spans = evidence.corpus, evidence.phrases.firsts
    firsts, lasts, single = spans.starts, spans.ends - 1, spans.sizes == 1
    yield "words", np.log(evidence.word_counts)

    characters = (corpus.ends[lasts] - corpus.starts[firsts]).astype(np.float32)
    last_words = corpus.words[lasts]
    han = corpus.lexicon.grammars[last_words] == Grammar.CHINESE.value
    letters = np.log(np.where(han, characters * _LETTERS_PER_HAN, characters))
    yield "letters to 24", np.minimum(letters, np.float32(np.log(24)))
    yield "letters past 15", np.maximum(letters - np.float32(np.log(15)), 0)
    yield "Han", han
    yield "two characters", characters <= 2
    yield "acronym", single & np.fromiter(map(str.isupper, corpus.lexicon.spellings), bool)[last_words]

    opening, name = np.where(single, 0, corpus.tags[firsts]), corpus.tags[lasts] == Tag.PROPER_NOUN.value
    yield "name", name & single
    yield "ends in a name", name
    yield "verb at an end", (opening == Tag.VERB.value) | (corpus.tags[lasts] == Tag.VERB.value)
    yield "opens with a name", opening == Tag.PROPER_NOUN.value
    yield "opens with an adjective", opening == Tag.ADJECTIVE.value
    yield "opens with a verbal noun", opening == Tag.VERBAL_NOUN.value


def _context_features(evidence: Evidence) -> Features:
    """The share of a candidate's occurrences that are in each context."""
    corpus, spans = evidence.corpus, evidence.phrases.occurrences
    gaps, tags = np.append(corpus.gaps, np.uint8(Gap.PARAGRAPH)), np.append(corpus.tags, np.uint8(0))
    ends = spans.ends
    gap_before, gap_after = gaps[spans.starts], gaps[ends]
    before = tags[spans.starts - 1] * (gap_before < Gap.PUNCTUATION.value)
    after = tags[ends] * (gap_after < Gap.PUNCTUATION.value)
    yield "after a noun", evidence.share((before == Tag.NOUN.value) | (before == Tag.PROPER_NOUN.value))
    yield "before a noun", evidence.share((after == Tag.NOUN.value) | (after == Tag.PROPER_NOUN.value))
    yield "after a function word", evidence.share((before == Tag.PREPOSITION.value) | (before == Tag.FUNCTION.value))
    yield "set off", evidence.share((gap_before == Gap.PUNCTUATION.value) & (gap_after >= Gap.PUNCTUATION.value))


def _collection_features(evidence: Evidence) -> Features:
    """How the other documents of the collection use the candidate."""
    vocabulary, phrases = evidence.vocabulary, evidence.phrases
    other_documents = np.maximum(evidence.look_up(vocabulary.document_frequencies) - 1, 0)
    counts = np.maximum(evidence.look_up(vocabulary.counts) - evidence.counts, other_documents)
    own_titles = phrases.count(evidence.filtered.title[phrases.occurrences.starts])
    titles = np.maximum(evidence.look_up(vocabulary.title_counts) - own_titles, 0)
    whole = np.maximum(evidence.look_up(vocabulary.whole_counts) - evidence.whole_counts, 0)
    common = _scale_counts(evidence, other_documents)
    yield "common", common
    yield "common squared", common**2 / 5
    yield "common but used once", common / evidence.counts
    yield "very common", np.maximum(common - 4, 0)
    yield "repeated elsewhere", _burstiness(counts, other_documents)
    yield "in other titles", _scale_counts(evidence, titles)
    yield "whole elsewhere", np.log((2 * whole + 2) / (counts + 2))


def _word_features(evidence: Evidence) -> Features:
    """Means over a candidate's words. For a single word only the graph rank is new, so the others are 0."""
    vocabulary, nodes = evidence.vocabulary, evidence.nodes
    sizes = np.bincount(nodes.word_owners)[nodes.word_owners]
    yield "graph rank", evidence.sum_over_words(np.log(evidence.ranks.words * sizes + 0.05)) / evidence.sizes

    rows = vocabulary.rows(nodes.words.firsts.terms)[nodes.rows]
    own_counts = nodes.words.counts[nodes.rows].astype(np.float32)
    own_titles = nodes.words.count(evidence.filtered.title[nodes.words.occurrences.starts])[nodes.rows]
    other_documents = np.maximum(take_or_zero(vocabulary.document_frequencies, rows) - 1, 0)
    counts = np.maximum(take_or_zero(vocabulary.counts, rows) - own_counts, other_documents)
    titles = np.maximum(take_or_zero(vocabulary.title_counts, rows) - own_titles, 0)
    per_word = (evidence.sizes > 1) / evidence.sizes
    common = _scale_counts(evidence, other_documents)
    yield "words in title", evidence.sum_over_words(np.minimum(own_titles, 1)) * per_word
    yield "words common", evidence.sum_over_words(common) * per_word
    yield "words repeated elsewhere", evidence.sum_over_words(_burstiness(counts, other_documents)) * per_word
    whole = (3 * take_or_zero(vocabulary.whole_counts, rows) + 3) / (take_or_zero(vocabulary.counts, rows) + 3)
    yield "words whole elsewhere", evidence.sum_over_words(np.log(whole)) * per_word
    yield "words in other titles", evidence.sum_over_words(np.log((10 * titles + 5) / (other_documents + 5))) * per_word

    firsts = evidence.phrases.firsts.starts
    first_tags = evidence.corpus.tags[firsts]
    modified = (evidence.sizes > 1) & (first_tags != Tag.NOUN.value) & (first_tags != Tag.PROPER_NOUN.value)
    first_nodes = nodes.of_tokens[firsts]
    yield "modifier common", modified * take_or_zero(common, first_nodes)
    yield "modifier count", modified * take_or_zero(np.log(own_counts), first_nodes)


def _scale_counts(evidence: Evidence, counts: Floats) -> Floats:
    scaled: Floats = np.log1p(counts * (_REFERENCE_DOCUMENTS / (evidence.vocabulary.documents + _PRIOR_DOCUMENTS)))
    return scaled


def _burstiness(counts: Floats, documents: Floats) -> Floats:
    """Occurrences per document that has the term. Topical terms tend to be repeated once they appear."""
    burstiness: Floats = np.log(np.minimum((counts + 3) / (documents + 3), 5))
    return burstiness

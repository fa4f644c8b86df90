"""What each ingredient of the vectors adds to find-similar, clusters and categories.

    python benchmarks/vectors.py DATA [INGREDIENT...]

Prints the tables of docs/figures.md. Each set of DATA/topics is scored whole and in three subsets: three of its
classes, fifteen documents of each class, and classes of very unequal sizes.
"""

import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from running import documents_of, name_of, records_of

from analogon.categories.labels import Labels
from analogon.categories.mixture import learn_mixture
from analogon.clustering.top_level import top_level
from analogon.evaluation.measures import ami, macro_f1, precision_at
from analogon.grouping import lookup_rows
from analogon.languages.analysis import analyse
from analogon.languages.corpus import Corpus, joined, term_of
from analogon.languages.phrases import composite_terms
from analogon.terms.signatures import duplicate_groups, signatures
from analogon.terms.vocabulary import Vocabulary, build_vocabulary
from analogon.vectors.bag import Bag
from analogon.vectors.features import count_occurrences, count_words
from analogon.vectors.recipe import RECIPE, Recipe
from analogon.vectors.similarity import rank_similar
from analogon.vectors.space import Space, build_space

QUERIES = 500
SUBSET_QUERIES = 100
DRAWS = 3
EXAMPLES = 3
PHRASE_COUNT = 0.5


def phrase_bags(corpus: Corpus, vocabulary: Vocabulary, starts: np.ndarray, known: np.ndarray) -> list[Bag]:
    """The pairs of words that begin at these tokens and are among the known terms."""
    starts = starts[vocabulary.content(corpus)[starts]]
    pairs = joined(corpus.terms[starts], corpus.terms[starts + 1])
    kept = lookup_rows(known, pairs) >= 0
    return count_occurrences(len(corpus), corpus.owners[starts[kept]], pairs[kept], np.full(kept.sum(), PHRASE_COUNT))


def composite_bags(corpus: Corpus, vocabulary: Vocabulary) -> list[Bag]:
    starts, sizes = composite_terms(corpus)
    return phrase_bags(corpus, vocabulary, starts[sizes == 2], vocabulary.terms)


def string_bags(corpus: Corpus, vocabulary: Vocabulary) -> list[Bag]:
    return phrase_bags(corpus, vocabulary, np.arange(len(corpus.words) - 1), vocabulary.terms[vocabulary.entropies > 0])


def prefix_bags(corpus: Corpus, vocabulary: Vocabulary) -> list[Bag]:
    """The first four letters of each word, or its first Chinese character."""
    prefixes = [lemma[: 1 if lemma >= "\u4e00" else 4] + "-" for lemma in corpus.lexicon.lemmas]
    terms, content = np.array(list(map(term_of, prefixes)), np.uint64), vocabulary.content(corpus)
    return count_occurrences(
        len(corpus), corpus.owners[content], terms[corpus.words[content]], np.full(content.sum(), 0.5)
    )


@dataclass(frozen=True)
class Variant:
    recipe: Recipe = RECIPE
    more_terms: Callable[[Corpus, Vocabulary], list[Bag]] | None = None


VARIANTS = {
    "default": Variant(),
    "no title weight": Variant(replace(RECIPE, title_weight=1)),
    "no opening weight": Variant(replace(RECIPE, opening_weight=1)),
    "no name weight": Variant(replace(RECIPE, name_weight=1)),
    "no hub correction": Variant(replace(RECIPE, hub_correction=0)),
    "no smoothing": Variant(replace(RECIPE, smoothing=0)),
    "no dense score": Variant(replace(RECIPE, sparse_share=1)),
    "32 dimensions": Variant(replace(RECIPE, dimensions=32)),
    "192 dimensions": Variant(replace(RECIPE, dimensions=192)),
    "10 neighbours": Variant(replace(RECIPE, neighbours=10)),
    "40 neighbours": Variant(replace(RECIPE, neighbours=40)),
    "approximate neighbours": Variant(replace(RECIPE, exact_work=0)),
    "with composite terms": Variant(more_terms=composite_bags),
    "with semantic strings": Variant(more_terms=string_bags),
    "with word prefixes": Variant(more_terms=prefix_bags),
}


def merged(first: Bag, second: Bag) -> Bag:
    terms, places = np.unique(np.append(first.terms, second.terms), return_index=True)
    return Bag(terms, np.append(first.counts, second.counts)[places])


def members_of(labels: np.ndarray) -> list[list[int]]:
    return [np.flatnonzero(labels == label).tolist() for label in np.unique(labels)]


def subsets(labels: np.ndarray) -> Iterator[np.ndarray]:
    members = members_of(labels)
    random.Random(0).shuffle(members)
    yield np.sort(np.concatenate([rows[:300] for rows in members[:3]]))
    yield np.sort(np.concatenate([rows[:15] for rows in members]))
    yield np.sort(np.concatenate([rows[: max(12, 400 // rank)] for rank, rows in enumerate(members, 1)]))


def draw_examples(labels: np.ndarray, draw: int, each: int = EXAMPLES) -> np.ndarray:
    chosen = [random.Random(draw).sample(rows, min(each, len(rows) // 2)) for rows in members_of(labels)]
    return np.concatenate(chosen).astype(np.int32)


def f1_of_the_rest(labels: np.ndarray, predicted: np.ndarray, examples: np.ndarray) -> float:
    return macro_f1(np.delete(labels, examples), np.delete(predicted, examples))


def category_f1(space: Space, labels: np.ndarray, draw: int) -> float:
    examples = draw_examples(labels, draw)
    shown = Labels.of([[label] for label in labels[examples]])
    guesses = learn_mixture(space, space.take(examples), shown).predict(space).guesses
    return f1_of_the_rest(labels, np.array(shown.names)[guesses], examples)


def precision(space: Space, seeds: int, labels: np.ndarray) -> float:
    blocks, groups = (space,), space.originals
    found = (rank_similar(blocks, [row], [], groups != groups[row], groups, 10) for row in range(len(space))[:seeds])
    return precision_at(10, labels[:seeds], [[labels[hit.row] for hit in hits] for hits in found])


def scores(space: Space, seeds: int, labels: np.ndarray) -> list[float]:
    return [
        precision(space, seeds, labels),
        ami(labels, top_level(space.graph(), space.dense)[space.originals]),
        np.mean([category_f1(space, labels, draw) for draw in range(DRAWS)]),
    ]


def measured(path: Path, names: list[str]) -> np.ndarray:
    """Variants, by the whole set and then its subsets, by the three scores."""
    records = records_of(path)
    corpus, labels = analyse(documents_of(records)), np.array([record["label"] for record in records])
    vocabulary, groups = build_vocabulary([corpus]), duplicate_groups(signatures(corpus))
    table = []
    for variant in map(VARIANTS.get, names):
        every = count_words(corpus, vocabulary, variant.recipe)
        if variant.more_terms:
            every = list(map(merged, every, variant.more_terms(corpus, vocabulary)))
        table.append([])
        for rows in (np.arange(len(labels)), *subsets(labels)):
            chosen = [every[row] for row in rows]
            space = build_space(chosen, groups[rows], [corpus.languages[row] for row in rows], variant.recipe)
            table[-1].append(scores(space, SUBSET_QUERIES if table[-1] else QUERIES, labels[rows]))
    return np.array(table)


def main(data: str, *chosen: str) -> None:
    names, paths = ["default", *(chosen or list(VARIANTS)[1:])], sorted(Path(data, "topics").glob("*.xz"))
    table = np.array([measured(path, names) for path in paths])
    print("| |", " | ".join(map(name_of, paths)), "|")
    for measure, line in zip(("Similar", "Clusters", "Categories"), table[:, 0, 0].T, strict=True):
        print(f"| {measure} |", " | ".join(f"{score:.3f}" for score in line), "|")
    means = np.hstack([table[:, :, 0].mean(axis=0), table[:, :, 1:].mean(axis=(0, 2))])
    print("\n| | Similar | Clusters | Categories | Subsets: similar | clusters | categories |")
    print("| default |", " | ".join(f"{score:.3f}" for score in means[0]), "|")
    for name, changes in zip(names[1:], means[1:] - means[0], strict=True):
        print(f"| {name} |", " | ".join(f"{change:+.3f}" for change in changes), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The Uyghur stemmer and tagger against the UD Uyghur UDT treebank.

    python benchmarks/uyghur.py DATA

DATA holds texts/ug-udt-train.conllu.xz and texts/ug-udt-test.conllu.xz. Stemming is scored over the pairs of distinct
noun and verb forms: recall is the share of pairs with one lemma that are joined, precision the share of joined pairs
that have one lemma. The treebank's lemmas are automatic, so neither can reach 1.
"""

import lzma
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations
from pathlib import Path

from analogon.languages import uyghur
from analogon.languages.corpus import Tag

TAGS = {"NOUN": {Tag.NOUN, Tag.VERBAL_NOUN}, "VERB": {Tag.VERB, Tag.VERBAL_NOUN}, "ADJ": {Tag.ADJECTIVE}}
JOINERS: dict[str, Callable[[str], Iterable[str]]] = {
    "first five letters": lambda form: [form[:5]],
    "stem (clusters)": lambda form: [uyghur.analyse_word(form).lemma],
    "any reading (search)": uyghur.variants,
}


def tokens(path: Path) -> list[tuple[str, str, str]]:
    """The form, the lemma and the part of speech of each word."""
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        rows = [line.split("\t") for line in lines if line[0].isdigit()]
    return [(row[1], row[2], row[3]) for row in rows if row[1].isalpha()]


def pairs(forms: Iterable[str], keys: Callable[[str], Iterable[str]]) -> set[tuple[str, str]]:
    groups = defaultdict(list)
    for form in sorted(forms):
        for key in keys(form):
            groups[key].append(form)
    return {pair for group in groups.values() for pair in combinations(group, 2)}


def report(path: Path) -> None:
    words = tokens(path)
    for part in ("NOUN", "VERB"):
        lemmas = {form: [lemma] for form, lemma, tag in words if tag == part and lemma != "_"}
        right = pairs(lemmas, lemmas.__getitem__)
        for name, keys in JOINERS.items():
            joined = pairs(lemmas, keys)
            both = len(joined & right)
            print(f"{path.name} {part} {name}: precision {both / len(joined):.2f}, recall {both / len(right):.2f}")
    content = [
        (tag, word.tag) for form, _, tag in words if tag in TAGS and not (word := uyghur.analyse_word(form)).stop
    ]
    totals, agreed = Counter(tag for tag, _ in content), Counter(tag for tag, own in content if own in TAGS[tag])
    print(f"{path.name} tagged alike:", ", ".join(f"{tag} {agreed[tag] / totals[tag]:.2f}" for tag in TAGS))


if __name__ == "__main__":
    for part_name in ("train", "test"):
        report(Path(sys.argv[1], "texts", f"ug-udt-{part_name}.conllu.xz"))

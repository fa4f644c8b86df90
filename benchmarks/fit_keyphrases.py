"""Fit the weights of the `auto` key phrases, and print their cross-validated F1 at 10 on the training sets.

    python benchmarks/fit_keyphrases.py DATA [--write]

It reads DATA/keyphrases-train. The features that each kind of text may use are those listed in terms/weights.json; to
try another, add it there with any weight. The model is a logistic regression with an intercept for each document, so
that no weight is spent on how many keys a document has.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
from running import documents_of, name_of, records_of
from scipy.sparse import csr_array
from scipy.special import expit

from analogon.evaluation.measures import matching_form
from analogon.grouping import top_rows
from analogon.languages.analysis import analyse
from analogon.terms.auto import auto, features, kinds_of_text, load_weights
from analogon.terms.describing import spell_candidates
from analogon.terms.evidence import Evidence
from analogon.terms.vocabulary import build_vocabulary

COLLECTION_SIZE = 750
FOLDS = 3
RIDGE = 3.0
WRONG_PER_DOCUMENT = 50
"""About so many of a document's wrong candidates are sampled, which only shifts its intercept."""


@dataclass(frozen=True)
class Part:
    """Some documents of one training set, analysed as a collection."""

    name: str
    evidence: Evidence
    right: np.ndarray
    key_counts: np.ndarray
    weight: float


def parts_of(path: Path) -> Iterator[Part]:
    records = records_of(path)
    language, pieces = path.name[:2], max(1, round(len(records) / COLLECTION_SIZE))
    for piece in (records[start::pieces] for start in range(pieces)):
        corpus = analyse(documents_of(piece))
        evidence = Evidence(corpus, build_vocabulary([corpus]))
        keys = [{matching_form(key, language) for key in record["keywords"]} for record in piece]
        key_counts = np.array([len(wanted) for wanted in keys])
        rows = np.argsort(-evidence.counts, kind="stable")
        texts, right = spell_candidates(evidence, rows), np.zeros(len(rows), bool)
        for row, owner in zip(rows.tolist(), evidence.phrases.owners[rows].tolist(), strict=True):
            key = matching_form(texts[row], language)
            right[row] = key in keys[owner]
            keys[owner].discard(key)
        yield Part(name_of(path), evidence, right, key_counts, 1000 / len(records))


def examples(part: Part, columns):
    """The sampled rows' features, labels, documents and weights. A hit weighs what it adds to its document's F1."""
    owners = part.evidence.phrases.owners
    sampled = part.right | (
        np.random.default_rng(0).random(len(owners)) < WRONG_PER_DOCUMENT / np.bincount(owners)[owners]
    )
    rows = np.flatnonzero(sampled & (np.bincount(owners, part.right)[owners] > 0))
    values, shares = dict(features(part.evidence)), kinds_of_text(part.evidence)
    owners = owners[rows]
    design = np.stack([values[name][rows] * shares[kind][owners] for kind, name in columns], axis=1, dtype=np.float64)
    return design, part.right[rows], owners, part.weight * 18 / (10 + part.key_counts[owners])


def fit(design, right, documents, weights):
    """Newton's method, with the documents' intercepts solved apart."""
    documents = np.unique(documents, return_inverse=True)[1]
    slopes, intercepts = np.zeros(design.shape[1]), np.zeros(documents.max() + 1)
    for _ in range(8):
        scores = design @ slopes
        for _ in range(5):
            odds = expit(scores + intercepts[documents])
            step = np.bincount(documents, right - odds) / (np.bincount(documents, odds * (1 - odds)) + 0.1)
            intercepts += np.clip(step, -1.5, 1.5)
        curvature = weights * odds * (1 - odds)
        shares = curvature / (np.bincount(documents, curvature)[documents] + 1e-9)
        means = csr_array((shares, (documents, np.arange(len(documents))))) @ design
        centred = design - means[documents]
        hessian = (centred.T * curvature) @ centred + RIDGE * np.eye(len(slopes))
        step = np.linalg.solve(hessian, centred.T @ (weights * (right - odds)) - RIDGE * slopes)
        slopes += step
        intercepts -= means @ step
    return slopes


def f1_at_10(part: Part, weights):
    owners, documents = part.evidence.phrases.owners, len(part.key_counts)
    top = top_rows(owners, auto(part.evidence, weights), 10)
    hits = np.bincount(owners[top], part.right[top], documents)
    return 2 * hits / (np.bincount(owners[top], minlength=documents) + part.key_counts)


def cross_validate(parts, columns):
    """The weights fitted on all parts, and each set's F1 with its documents held out."""
    designs, rights, owners, weights = zip(*(examples(part, columns) for part in parts), strict=True)
    documents = np.concatenate([own * len(parts) + number for number, own in enumerate(owners)])
    table = np.concatenate(designs), np.concatenate(rights), documents, np.concatenate(weights)

    def fitted(rows):
        result = {kind: {} for kind, _ in columns}
        for (kind, name), slope in zip(columns, fit(*(column[rows] for column in table)), strict=True):
            result[kind][name] = round(float(slope), 2)
        return result

    scores = {part.name: [] for part in parts}
    for fold in range(FOLDS):
        held_out = fitted(np.concatenate(owners) % FOLDS != fold)
        for part in parts:
            scores[part.name].extend(f1_at_10(part, held_out)[fold::FOLDS])
    return fitted(slice(None)), {name: float(np.mean(values)) for name, values in scores.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--write", action="store_true", help="replace terms/weights.json")
    arguments = parser.parse_args()
    paths = sorted((arguments.data / "keyphrases-train").glob("*.jsonl.xz"))
    if not paths:
        parser.error(f"{arguments.data} has no keyphrases-train/*.jsonl.xz")
    columns = [(kind, name) for kind, names in load_weights().items() for name in names]
    weights, scores = cross_validate([part for path in paths for part in parts_of(path)], columns)
    for name, score in scores.items():
        print(f"{name:12} F1 at 10, cross-validated: {score:.4f}")
    if arguments.write:
        target = Path(str(files("analogon.terms").joinpath("weights.json")))
        target.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

"""Made-up documents whose subjects are known: each has words of its subject among words that all may have."""

import numpy as np

from analogon.vectors.bag import Bag
from analogon.vectors.space import build_space


def bag(*terms):
    distinct, counts = np.unique(np.array(terms, np.uint64), return_counts=True)
    return Bag(distinct, counts.astype(np.float32))


def on_subject(subject, count, seed=0, language=0):
    random = np.random.default_rng([subject, seed, language])
    start = 1_000_000 * language
    return [
        bag(*start + 1000 * (subject + 1) + random.integers(80, size=14), *start + random.integers(300, size=22))
        for _ in range(count)
    ]


def collection(subjects, each, seed=0, language=0):
    """The bags, a subject after another, and the subject of each."""
    bags = [one for subject in range(subjects) for one in on_subject(subject, each, seed, language)]
    return bags, np.repeat(np.arange(subjects), each)


def space_of(bags, groups=None, languages=None, **options):
    groups = np.arange(len(bags)) if groups is None else np.array(groups)
    return build_space(bags, groups, languages or ["en"] * len(bags), **options)

"""Precision and recall of near-duplicate groups, on copies with 5% of their words changed.

    python benchmarks/duplicates.py DATA

Copies of random documents, however short, are planted in each set of DATA/topics. Recall is the share of copies that
join their source's group. The sets have unlabelled duplicates of their own, so precision is over the pairs with a
copy in them, and a pair is right when it is a copy and its source or a document that the source was grouped with
before planting. For the groups found before planting, the last column checks the signatures against the full texts.
"""

import argparse
import random
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from running import analysed, documents_of, name_of, records_of

from analogon.languages.analysis import analyse
from analogon.terms.signatures import duplicate_groups, signatures

COPIES = 400
CHANGED = 0.05


def changed(document, words, generator):
    corpus = analyse([document])
    title = corpus.title_sizes[0]
    spans = np.stack([corpus.starts[title:], corpus.ends[title:]], axis=1) - document.text_start
    text = document.text
    for start, end in sorted(generator.sample(spans.tolist(), round(CHANGED * len(spans))), reverse=True):
        text = text[:start] + generator.choice(words) + text[end:]
    return replace(document, text=text)


def overlap(first, second):
    """The Jaccard index of two documents' word pairs."""
    ours, theirs = (set(pairwise(terms)) for terms in (first.tolist(), second.tolist()))
    return len(ours & theirs) / len(ours | theirs) if ours | theirs else 1.0


def measure(path):
    generator, documents = random.Random(0), documents_of(records_of(path))
    corpora = list(analysed(documents))
    sources = generator.sample(range(len(documents)), COPIES)
    words = corpora[0].lexicon.spellings
    copies = analyse([changed(documents[source], words, generator) for source in sources])

    started = time.process_time()
    own = [signature for corpus in corpora for signature in signatures(corpus)]
    before = duplicate_groups(own)
    seconds = time.process_time() - started
    groups = duplicate_groups(own + signatures(copies))
    truth, planted = np.append(before, before[sources]), np.arange(len(documents), len(groups))
    together = (groups[planted, None] == groups) & (planted[:, None] > np.arange(len(groups)))
    precision = (together & (truth[planted, None] == truth)).sum() / together.sum()
    recall = np.mean(groups[planted] == groups[sources])

    terms = [part for corpus in corpora for part in np.split(corpus.terms, corpus.bounds[1:-1])]
    natural = [overlap(terms[row], terms[first]) for row, first in enumerate(before) if row != first]
    print(
        f"{name_of(path):16} precision {precision:.3f}  recall {recall:.3f}  {seconds:.2f} s  "
        f"own duplicates {len(natural)}, sharing half their word pairs {sum(share >= 0.5 for share in natural)}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    for path in sorted((parser.parse_args().data / "topics").glob("*.jsonl.xz")):
        measure(path)


if __name__ == "__main__":
    main()

"""The processor time and memory that terms take, beside the time of analysing the same documents.

python benchmarks/terms.py SET.jsonl.xz...
"""

import argparse
import statistics
import time
import tracemalloc
from pathlib import Path

from running import analysed, documents_of, name_of, records_of

from analogon.arrays import pack, unpack
from analogon.languages.analysis import analyse
from analogon.terms.describing import describe
from analogon.terms.vocabulary import Vocabulary, build_vocabulary

SINGLE_DOCUMENTS = 50


def timed(function, *arguments):
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def measure(path):
    documents = documents_of(records_of(path))
    corpora, analysing = timed(list, analysed(documents))
    vocabulary, building = timed(build_vocabulary, corpora)
    stored = pack(vocabulary)
    vocabulary = unpack(stored, Vocabulary)
    singles = [timed(describe, analyse([document]), vocabulary)[1] for document in documents[:SINGLE_DOCUMENTS]]
    describing = sum(timed(describe, corpus, vocabulary)[1] for corpus in corpora)
    tracemalloc.start()
    build_vocabulary(corpora)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{name_of(path):16} {sum(len(corpus.words) for corpus in corpora) / 1e6:4.1f}M tokens; "
        f"vocabulary {building:.2f} s ({building / analysing:.2f} x analysis), "
        f"peak {peak / 1e6:.0f} MB, stored {len(stored) / 1e6:.1f} MB; "
        f"describing {describing:.2f} s ({describing / analysing:.2f} x analysis), "
        f"one document {statistics.median(singles) * 1000:.1f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+")
    for path in parser.parse_args().sets:
        measure(path)


if __name__ == "__main__":
    main()

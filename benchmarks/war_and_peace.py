"""Barakhnin and Tkachev's Table 1, the commonest two-word terms of War and Peace, beside our counts.

    python benchmarks/war_and_peace.py DATA

The exit status is 1 unless every term of the table is among our first 60 composite terms.
"""

import argparse
import lzma
import sys
from pathlib import Path

from analogon.documents import Document
from analogon.languages.analysis import analyse
from analogon.terms.describing import describe
from analogon.terms.rules import PhraseList
from analogon.terms.vocabulary import build_vocabulary

TABLE = {
    "княжна Марья": 93,
    "старый князь": 92,
    "полковой командир": 76,
    "старый граф": 53,
    "русская армия": 50,
    "русские войска": 41,
    "молодой человек": 32,
    "исторические лица": 30,
    "выражение лица": 30,
    "французская армия": 28,
    "главная квартира": 27,
    "французские войска": 26,
    "старая графиня": 23,
    "князь Андрей": 23,
    "военный министр": 23,
    "французский офицер": 21,
    "великий князь": 20,
    "расположение духа": 19,
    "лицо Наташи": 19,
}
TOP = 60


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    with lzma.open(parser.parse_args().data / "texts" / "ru-war-and-peace.txt.xz", "rt", encoding="utf-8") as file:
        corpus = analyse([Document("novel", file.read())])
    (description,) = describe(corpus, build_vocabulary([]), "composite-terms", limit=2 * TOP)
    ranked = {phrase.term: (rank, phrase) for rank, phrase in enumerate(description.keyphrases, 1)}
    print(f"{'term':22} paper  ours  rank")
    found = 0
    for text, published in TABLE.items():
        rank, phrase = ranked.get(int(PhraseList.of([text]).terms[0]), (None, None))
        found += rank is not None and rank <= TOP
        print(f"{phrase.text:22} {published:5} {phrase.count:5} {rank:5}" if phrase else f"{text:22} {published:5}")
    print(f"{found} of {len(TABLE)} within the first {TOP}")
    return int(found < len(TABLE))


if __name__ == "__main__":
    sys.exit(main())

"""What a sentence model gives: across languages, and on each set beside the terms alone and the model alone.

    python benchmarks/embeddings.py DATA MODEL [parallel | SET...]

Embedding all of the sets with a small model takes about half an hour on two cores.
"""

import sys
from pathlib import Path
from statistics import mean

import numpy as np
from quality import DRAWS, SEEDS, category_score, filled, guesses, scores
from running import name_of, records_of, timed

from analogon.documents import key_of
from analogon.evaluation.measures import ami, precision_at
from analogon.notebook import Analogon

LANGUAGES = "en", "ru", "zh"
SEARCHES = 100
QUERY_WORDS = 8


def across_languages(data: Path, model: str) -> None:
    records = [
        one | {"id": f"{language}:{one['id']}"}
        for language in LANGUAGES
        for one in records_of(data / f"parallel/{language}-sib200.jsonl.xz")
    ]
    labels = {one["id"]: one["label"] for one in records}
    with filled(records, embedding_model=model) as pile:
        print(f"languages that the model knows: {', '.join(pile.collection.state().encoder.languages)}")
        seconds, found = timed(lambda: [translations(name, pile.similar(name)) for name in labels])
        print(f"both translations in the top ten {mean(count == 2 for count in found):.3f}", end="")
        print(f" ({1000 * seconds / len(found):.0f} ms a seed)")
        starts = {one["id"]: " ".join(one["text"].split()[:QUERY_WORDS]).replace('"', "") for one in records[:SEARCHES]}
        found = [translations(name, pile.search(words).hits) for name, words in starts.items()]
        print(f"translations in the top ten of a search for a sentence's first words {mean(found) / 2:.3f}")
        placed = {one.id: one.cluster or -1 for one in pile.documents()}
        clusters = list(placed.values())
        with_language, with_subject = (
            ami([key(name) for name in placed], clusters) for key in (language_of, labels.get)
        )
        print(f"{len(set(clusters))} clusters: AMI {with_language:.3f} with language, {with_subject:.3f} with subject")
        own = {code: {name: label for name, label in labels.items() if language_of(name) == code} for code in LANGUAGES}
        draws = [guesses(pile, own["en"], draw) for draw in range(DRAWS)]
        f1 = {code: mean(category_score(own[code], guessed) for guessed in draws) for code in LANGUAGES}
        print("categories taught in English:", *(f"{code} {f1[code]:.3f} ({f1[code] / f1['en']:.0%})" for code in f1))


def language_of(name: str) -> str:
    return name.partition(":")[0]


def translations(name: str, hits: list) -> int:
    return sum(hit.id != name and hit.id.partition(":")[2] == name.partition(":")[2] for hit in hits)


def model_alone(pile: Analogon, records: list[dict]) -> str:
    """By the cosine of the same stored vectors: the mean of each document's passages, less the mean of all."""
    encoder, labels = pile.collection.view().model.encoder, np.array([one["label"] for one in records])
    profiles = pile.collection.profiles(np.array([key_of(one["id"]) for one in records]))
    meanings = {row: meaning.vector for row, one in enumerate(profiles) if (meaning := one.bag_for(encoder).meaning)}
    if len(meanings) < len(records) / 2:
        return "the model does not know the language"
    vectors, labels = np.stack(list(meanings.values())), labels[list(meanings)]
    vectors -= vectors.mean(axis=0)
    cosines = vectors[:SEEDS] @ (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).T
    np.fill_diagonal(cosines, -1)
    return f"similar {precision_at(10, labels[:SEEDS], labels[np.argsort(-cosines, axis=1)[:, :10]].tolist()):.3f}"


def main(data: str, model: str, *names: str) -> None:
    if not names or "parallel" in names:
        across_languages(Path(data), model)
    for path in sorted(Path(data, "topics").glob("*.jsonl.xz")):
        if not names or name_of(path) in names:
            with filled(records := records_of(path), embedding_model=None) as pile:
                print(f"{name_of(path):16} terms   {scores(pile, records)}")
            with filled(records, embedding_model=model) as pile:
                print(f"{'':16} both    {scores(pile, records)}")
                print(f"{'':16} model   {model_alone(pile, records)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Seeded English notes on a few subjects, and JSON Lines files of them."""

import json
import random

SUBJECTS = {
    "orchard": "orchard frost blossom apple tree pruning harvest grafting soil root branch cider pear irrigation",
    "railway": "railway locomotive track station freight timetable signal carriage tunnel platform ticket depot wagon",
    "astronomy": "telescope galaxy orbit comet planet nebula observatory eclipse meteor spectrum asteroid mirror star",
    "baking": "flour dough yeast oven crust loaf butter pastry sugar recipe bakery kneading crumb starter",
}
VERBS = ["follows", "needs", "changes", "supports", "affects", "resembles"]


def note(subject, number, sentences=6):
    chance, words = random.Random(f"{subject}{number}"), SUBJECTS[subject].split()

    def sentence():
        first, second, third, fourth = chance.sample(words, 4)
        return f"The {first} {second} {chance.choice(VERBS)} the {third} and the {fourth}."

    return {
        "id": f"{subject}-{number}",
        "title": " ".join(chance.sample(words, 3)).capitalize(),
        "text": " ".join(sentence() for _ in range(sentences)),
    }


def notes(each, start=0, sentences=6):
    return [note(subject, number, sentences) for number in range(start, start + each) for subject in SUBJECTS]


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8")
    return path

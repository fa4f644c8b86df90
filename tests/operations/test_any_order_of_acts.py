"""Imports, uploads, corrections, deletions, cancels and restarts in any order, against a plain dict."""

import itertools
import random
from dataclasses import dataclass, replace

import pytest

from analogon.jobs.leases import Lease
from analogon.jobs.registry import change_job
from analogon.notebook import Analogon
from analogon.operations.admin.jobs import cancel_job
from analogon.operations.categories import list_examples
from analogon.operations.documents.stored import original_file
from analogon.operations.ingest.importing import ImportOptions, import_paths
from analogon.operations.opening import open_library
from tests.notes import SUBJECTS, note, write_lines
from tests.operations.acts import correct, finished, unstarted, upload
from tests.readers.making import write
from tests.store.stores import settings_for


@dataclass
class Expected:
    record: str
    """The text that its source last gave."""
    text: str | None
    """None once a person has deleted it."""
    category: str | None = None


class World:
    """A folder with two tables, one of them without ids, and some texts. Each document has a number of its own."""

    def __init__(self, settings, folder, seed):
        self.settings, self.folder, self.chance = settings, folder / "files", random.Random(seed)
        self.scratch, self.numbers = folder / "upload", itertools.count()
        self.pile = Analogon(open_library(settings))
        self.files = {"ids": [], "rows": [], "texts": []}
        self.on_disk, self.names, self.uploads = {}, {}, {}
        self.expected = {}
        for _ in range(9):
            self.insert()
        self.index()

    def new_text(self, number):
        return f"Item {number}: {note(self.chance.choice([*SUBJECTS]), next(self.numbers), 2)['text']}"

    def save(self):
        write_lines(self.folder / "ids.jsonl", [{"id": n, "text": self.on_disk[n]} for n in self.files["ids"]])
        write_lines(self.folder / "rows.jsonl", [{"text": self.on_disk[n]} for n in self.files["rows"]])
        for number in self.files["texts"]:
            write(self.names.setdefault(number, self.folder / f"{number}.txt"), self.on_disk[number])

    def insert(self):
        number, numbers = next(self.numbers), min(self.files.values(), key=len)
        self.on_disk[number] = self.new_text(number)
        numbers.insert(self.chance.randint(0, len(numbers)), number)
        self.save()

    def change(self):
        number = self.chance.choice(self.files["ids"] + self.files["texts"])
        self.on_disk[number] = self.new_text(number)
        self.save()

    def remove(self):
        if len(numbers := self.chance.choice([*self.files.values()])) > 1:
            del self.on_disk[number := numbers.pop(self.chance.randrange(len(numbers)))]
            if number in self.names:
                self.names.pop(number).unlink()
            self.save()

    def rename(self):
        self.index()
        number = self.chance.choice(self.files["texts"])
        self.names[number] = self.names[number].rename(self.folder / f"{next(self.numbers)}.txt")
        self.index()

    def imported(self, overwrite=False):
        for number, record in self.on_disk.items():
            known = self.expected.get(number)
            if known is None or known.record != record or overwrite:
                self.expected[number] = Expected(record, record, known and known.category)

    def index(self, **options):
        before = len(self.pile)
        job = self.pile.index(self.folder, **options)
        assert (job.rejections, len(self.pile)) == ([], before + job.report.added - job.report.removed)
        self.imported(options.get("replace"))

    def index_with_replace(self):
        self.index(replace=True)

    def prune(self):
        self.index(prune=True, force=True)
        for number in self.expected.keys() - self.on_disk.keys() - set(self.uploads.values()):
            del self.expected[number]

    def begun(self):
        with unstarted(self.pile):
            return import_paths(self.pile.collection, [self.folder], ImportOptions())

    def cancel(self):
        report = cancel_job(self.pile.collection, self.begun().id).report
        assert (report.added, report.replaced) == (0, 0)

    def kill_and_restart(self):
        job = self.begun()
        change_job(self.pile.collection.store, job, lambda now: replace(now, lease=Lease("elsewhere", 0, 0)))
        self.pile = Analogon(open_library(self.settings))
        assert self.pile.index(self.folder).report.added == 0
        assert finished(self.pile, job).state == "done"
        self.imported()

    def upload(self):
        name, number, overwrite = self.chance.choice("ab") + ".txt", next(self.numbers), self.chance.random() < 0.3
        text, holder = self.new_text(number), self.uploads.get(name)
        job = upload(self.pile, write(self.scratch, text), name, replace=overwrite)
        is_refused = holder is not None and self.expected[holder].text is not None and not overwrite
        assert bool(job.rejections) == is_refused
        if not is_refused:
            self.expected.pop(holder, None)
            self.uploads[name], self.expected[number] = number, Expected(text, text)

    def any_document(self):
        """Its number and its id."""
        record = self.chance.choice(sorted(self.pile.documents(), key=lambda record: record.text))
        return int(record.text.split()[1].rstrip(":")), record.id

    def correct(self):
        number, document_id = self.any_document()
        self.expected[number].text = text = self.new_text(number)
        correct(self.pile, document_id, text=text)

    def delete(self):
        if len(self.pile) > 3:
            number, document_id = self.any_document()
            self.pile.delete(document_id)
            self.expected[number].text = None

    def label(self):
        number, document_id = self.any_document()
        if number not in self.uploads.values():
            self.expected[number].category = f"category {number}"
            self.pile.learn({document_id: f"category {number}"})

    def check(self):
        records, expected = list(self.pile.documents()), [one for one in self.expected.values() if one.text]
        assert sorted(record.text for record in records) == sorted(one.text for one in expected)
        assert self.pile.search("item").total == len(self.pile) == len(expected)
        ids = {record.text: record.id for record in records}
        labels = {example.id: example.categories for example in list_examples(self.pile.collection)}
        assert labels == {ids[one.text]: (one.category,) for one in expected if one.category}
        for one in (one for one in expected if ids[one.text].endswith(".txt")):
            content = original_file(self.pile.collection, ids[one.text], even_withheld=True)[1]
            assert content.decode() == one.record


ACTS = ["insert", "change", "remove", "index", "correct", "delete", "label", "upload"] * 2
ACTS += ["rename", "index_with_replace", "prune", "cancel", "kill_and_restart"]


@pytest.mark.parametrize(("kind", "seed"), [*(("sqlite", seed) for seed in range(6)), ("elasticsearch", 6)])
def test_the_collection_is_what_a_plain_dict_says(kind, seed, tmp_path):
    with settings_for(kind, tmp_path / "data") as settings:
        world = World(settings, tmp_path, seed)
        for act in world.chance.choices(ACTS, k=45):
            print(act)
            getattr(world, act)()
            world.check()

"""Teaching categories by example, and asking about them."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

import numpy as np

from analogon.categories.active_learning import select_informative, uncertainties
from analogon.categories.methods import AUTO, check_category_method
from analogon.collection.library import Collection
from analogon.collection.predictions import EXAMPLES, Examples, categorise, reasons_for
from analogon.documents import Rejection, key_of
from analogon.errors import InvalidInputError, NotFoundError
from analogon.messages import message
from analogon.operations.documents.stored import get_entry
from analogon.operations.listing import describe_rejection, no_document
from analogon.readers.items import InputFile
from analogon.readers.previewing import table_rows

MAX_EXAMPLES = 20_000
MAX_CLASSES = 300
"""The limit on categories. Each combination that some example has counts as one more."""
MAX_NAME_LENGTH = 200
MAX_SUGGESTIONS = 100
DECIDING_TERMS = 8

_TOO_MANY_CLASSES = message(
    "A collection takes at most %(limit)s categories and combinations of them. Merge some.", limit=MAX_CLASSES
)


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    categories: tuple[str, ...]
    """Empty if the document belongs to no category."""


@dataclass(frozen=True, slots=True)
class Category:
    name: str
    examples: int
    size: int


@dataclass(frozen=True, slots=True)
class Categories:
    method: str
    categories: list[Category]
    """Largest first; ties by name."""
    uncategorised: int


@dataclass(frozen=True, slots=True)
class Learning(Categories):
    rejections: list[Rejection]
    """The examples that were not taken."""


@dataclass(frozen=True, slots=True)
class Assignment:
    name: str
    confidence: float
    terms: list[str]
    """The terms that decided it, heaviest first."""


@dataclass(frozen=True, slots=True)
class DocumentCategories:
    id: str
    title: str
    categories: list[Assignment]
    """Surest first. Empty when none fits."""
    suggested: Assignment | None
    """The best guess, sure or not."""
    is_example: bool
    """A user gave its categories, to it or to a document with the same text."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A document worth labelling."""

    id: str
    title: str
    suggested_category: str | None
    confidence: float


def list_categories(collection: Collection) -> Categories:
    categorisation, given = categorise(collection, collection.view()), _read_examples(collection).categories
    is_present = collection.view().rows.find(list(given)) >= 0
    shown = Counter(name for names in compress(given.values(), is_present) for name in names)
    return Categories(
        collection.state().category_method,
        [Category(name, shown[name], size) for name, size in categorisation.counts(categorisation.keys)],
        int(np.count_nonzero(~categorisation.members.any(axis=1))),
    )


def list_examples(collection: Collection) -> list[Example]:
    """In order of id."""
    given = _read_examples(collection).categories
    heads = collection.heads(given).values()
    return sorted((Example(head.id, given[head.key]) for head in heads if not head.deleted), key=lambda one: one.id)


def learn(
    collection: Collection, examples: Sequence[Example], *, replace: bool = False, method: str | None = None
) -> Learning:
    """Learn from these examples, which replace earlier ones for the same documents, and classify every document.

    `replace` first drops every earlier example and correction. `method` becomes the collection's method.
    """
    return _learn(collection, [(example, "examples", None) for example in examples], replace, method)


def learn_table(
    collection: Collection, file: Path | InputFile, *, replace: bool = False, method: str | None = None
) -> Learning:
    """As `learn`, from the columns `id` and `category`. Several rows give a document several categories.

    A row with no category is passed over, so that a table of all documents may be filled in only in part.
    """
    source = str(file) if isinstance(file, Path) else file.name
    rows = table_rows(file, collection.library.settings, ("id", "category"))
    located = [(Example(row["id"], (row["category"],)), source, line) for line, row in rows if row["category"]]
    if not located:
        raise InvalidInputError("No row of %(source)s has a category.", source=source)
    return _learn(collection, located, replace, method)


def set_categories(collection: Collection, document_id: str, categories: Sequence[str]) -> DocumentCategories:
    """Give one example or correction. No categories at all means that the document belongs to none."""
    labels = {_require_document(collection, document_id): _clean_names(categories)}
    _update_examples(collection, lambda examples: replace(examples, categories=examples.categories | labels))
    return categories_of(collection, document_id)


def forget_example(collection: Collection, document_id: str) -> DocumentCategories:
    """Leave a document's categories to the method again."""
    key = _require_document(collection, document_id)
    _update_examples(collection, lambda old: Examples({k: v for k, v in old.categories.items() if k != key}))
    return categories_of(collection, document_id)


def rename_category(collection: Collection, name: str, new_name: str) -> Categories:
    """The name of another category merges the two."""
    return _replace_category(collection, name, _clean_names([new_name]))


def delete_category(collection: Collection, name: str) -> Categories:
    """Examples that had no other category are forgotten. No document is deleted."""
    return _replace_category(collection, name, ())


def categories_of(collection: Collection, document_id: str) -> DocumentCategories:
    entry, view = get_entry(collection, document_id), collection.view()
    categorisation, title = categorise(collection, view), entry.document.title
    row = int(categorisation.rows([entry.profile.key])[0])
    if row < 0 or not categorisation.names:
        is_example = entry.profile.key in _read_examples(collection).categories
        return DocumentCategories(document_id, title, [], None, is_example)

    def build_assignment(column: int) -> Assignment:
        name = categorisation.names[column]
        confidence = round(float(categorisation.predictions.confidences[row, column]), 3)
        return Assignment(name, confidence, reasons_for(collection, view, entry, name, DECIDING_TERMS))

    held = [build_assignment(column) for column in categorisation.held(row)]
    suggested = held[0] if held else build_assignment(int(categorisation.predictions.guesses[row]))
    return DocumentCategories(document_id, title, held, suggested, bool(categorisation.given[row]))


def suggest_examples(collection: Collection, limit: int = 10) -> list[Suggestion]:
    """The documents whose labels would help most, best first. Before any example, they span the collection."""
    if not 1 <= limit <= MAX_SUGGESTIONS:
        raise InvalidInputError("The limit must be from 1 to %(limit)s.", limit=MAX_SUGGESTIONS)
    view = collection.view()
    categorisation, order = categorise(collection, view), view.rows.order
    free = np.flatnonzero(~categorisation.given & (view.rows.originals[order] == order))
    doubt = uncertainties(categorisation.predictions.confidences[free])
    chosen = select_informative(view.rows.dense(order[free]), doubt, limit)
    keys = categorisation.keys[free[chosen]]
    heads, guesses = collection.index.heads(keys.tolist()), categorisation.categories_of(keys)
    return [
        Suggestion(heads[key].id, heads[key].title, guess, round(1 - unsure, 3))
        for key, (_, guess), unsure in zip(keys.tolist(), guesses, doubt[chosen].tolist(), strict=True)
        if key in heads and not heads[key].deleted
    ]


def _learn(
    collection: Collection, located: Sequence[tuple[Example, str, int | None]], start_over: bool, method: str | None
) -> Learning:
    in_use = check_category_method(method or collection.state().category_method)
    is_present = collection.require().view(exact=True).rows.find([key_of(example.id) for example, _, _ in located]) >= 0
    labels: dict[int, tuple[str, ...]] = {}
    rejections = []
    for (example, source, line), present in zip(located, is_present.tolist(), strict=True):
        try:
            if not present:
                raise no_document(example.id)
            key = key_of(example.id)
            labels[key] = _clean_names((*labels.get(key, ()), *example.categories))
        except (InvalidInputError, NotFoundError) as error:
            rejections.append(Rejection.of(source, error.message, line, example.id))
    if rejections and not labels:
        raise InvalidInputError(
            "No example could be taken, so nothing has changed. The first: %(reason)s",
            reason=describe_rejection(rejections[0]),
        )

    def add_examples(examples: Examples) -> Examples:
        categories = labels if start_over else examples.categories | labels
        if in_use != AUTO and len(set(categories.values())) == 1:
            raise InvalidInputError(
                "%(method)s needs examples of two categories or more. Add some, or use %(default)s.",
                method=in_use,
                default=AUTO,
            )
        return Examples(categories)

    _update_examples(collection, add_examples)
    if method:
        collection.change_state(lambda state: replace(state, category_method=in_use))
    now = list_categories(collection)
    return Learning(now.method, now.categories, now.uncategorised, rejections)


def _replace_category(collection: Collection, name: str, new_names: tuple[str, ...]) -> Categories:
    def replace_name(examples: Examples) -> Examples:
        touched = {key: {*names, *new_names} for key, names in examples.categories.items() if name in names}
        if not touched:
            raise NotFoundError("There is no category %(name)s.", name=repr(name))
        left = {key: tuple(sorted(names - ({name} - set(new_names)))) for key, names in touched.items()}
        kept = {key: names for key, names in (examples.categories | left).items() if names or key not in touched}
        return replace(examples, categories=kept)

    _update_examples(collection, replace_name)
    return list_categories(collection)


def _update_examples(collection: Collection, change: Callable[[Examples], Examples]) -> None:
    def change_within_limits(examples: Examples | None) -> Examples:
        changed = change(examples or Examples())
        classes = set(changed.categories.values())
        if len(changed.categories) > MAX_EXAMPLES:
            raise InvalidInputError(
                "A collection takes at most %(limit)s examples. Give a sample of them.", limit=format(MAX_EXAMPLES, ",")
            )
        if len(classes | {(name,) for names in classes for name in names}) > MAX_CLASSES:
            raise InvalidInputError(_TOO_MANY_CLASSES)
        return changed

    collection.update(EXAMPLES, Examples, change_within_limits)


def _read_examples(collection: Collection) -> Examples:
    return collection.read(EXAMPLES, Examples) or Examples()


def _require_document(collection: Collection, document_id: str) -> int:
    if collection.view(exact=True).rows.find([key_of(document_id)])[0] < 0:
        raise no_document(document_id)
    return key_of(document_id)


def _clean_names(names: Iterable[str]) -> tuple[str, ...]:
    cleaned = sorted({unicodedata.normalize("NFC", " ".join(name.split())) for name in names})
    if len(cleaned) >= MAX_CLASSES:
        raise InvalidInputError(_TOO_MANY_CLASSES)
    for name in cleaned:
        if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(one) in ("Cc", "Cs") for one in name):
            raise InvalidInputError(
                "A category's name must be 1 to %(limit)s characters of text.", limit=MAX_NAME_LENGTH
            )
    return tuple(cleaned)

"""What people have said about single documents, which follows the document and not its id."""

from collections.abc import Mapping
from dataclasses import replace

from analogon.documents import key_of
from analogon.model.edits import Edit, Edits
from analogon.operations.collection import Collection
from analogon.operations.sorting import EXAMPLES, Examples
from analogon.operations.state import EDITS
from analogon.store import values


def pass_on(collection: Collection, heirs: Mapping[int, str | None]) -> None:
    """Give the categories and the chosen cluster of each key to a new id, or with None to nobody."""

    def examples_after(examples: Examples | None) -> Examples | None:
        if examples is None or heirs.keys().isdisjoint(examples.categories):
            return examples
        kept = {key: names for key, names in examples.categories.items() if key not in heirs}
        moved = {key_of(heir): names for key, names in examples.categories.items() if (heir := heirs.get(key))}
        return replace(examples, categories=kept | moved)

    if heirs:
        values.update(collection.store.records, collection.prefix + EXAMPLES, Examples, examples_after)
        pass_on_moves(collection, heirs)


def pass_on_moves(collection: Collection, heirs: Mapping[int, str | None]) -> None:
    def after(edit: Edit) -> Edit | None:
        if edit.document is None or key_of(edit.document) not in heirs:
            return edit
        return replace(edit, document=heir) if (heir := heirs[key_of(edit.document)]) else None

    def edits_after(edits: Edits | None) -> Edits | None:
        entries = tuple(filter(None, map(after, edits.entries))) if edits else ()
        return replace(edits, entries=entries) if edits and entries != edits.entries else edits

    values.update(collection.store.records, collection.prefix + EDITS, Edits, edits_after)

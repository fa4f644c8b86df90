"""Categories, and the examples that they are learnt from."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from analogon.collection.library import Collection
from analogon.operations import categories
from analogon.readers.items import InputFile
from analogon.web.access import admin, reader
from analogon.web.api.parameters import DocumentId
from analogon.web.api.routes import COLLECTION, Topic

topic = Topic("Categories")

CATEGORY = f"{COLLECTION}/categories/{{category}}"
EXAMPLE = f"{COLLECTION}/examples/{{id}}"

Replace = Annotated[bool, Meta(description="First drop every earlier example and correction.")]


@dataclass(frozen=True, slots=True)
class ExampleList:
    examples: list[categories.Example]


@dataclass(frozen=True, slots=True)
class LearningRequest(ExampleList):
    replace: Replace = False
    method: str | None = None


@dataclass(frozen=True, slots=True)
class GivenCategories:
    categories: tuple[str, ...]
    """None at all means that the document belongs to no category."""


@dataclass(frozen=True, slots=True)
class NewName:
    name: str


@dataclass(frozen=True, slots=True)
class SuggestionList:
    suggestions: list[categories.Suggestion]


@topic.route("GET", f"{COLLECTION}/categories", reader)
def list_categories(collection: Collection) -> categories.Categories:
    """List the categories with their sizes."""
    return categories.list_categories(collection)


@topic.route("PATCH", CATEGORY, admin)
def rename_category(collection: Collection, category: str, body: NewName) -> categories.Categories:
    """Rename a category. The name of another merges the two."""
    return categories.rename_category(collection, category, body.name)


@topic.route("DELETE", CATEGORY, admin)
def delete_category(collection: Collection, category: str) -> categories.Categories:
    """Delete a category. No document is deleted."""
    return categories.delete_category(collection, category)


@topic.route("GET", f"{COLLECTION}/examples", reader)
def list_examples(collection: Collection) -> ExampleList:
    """List the examples and corrections."""
    return ExampleList(categories.list_examples(collection))


@topic.route("POST", f"{COLLECTION}/examples", admin)
def learn(collection: Collection, body: LearningRequest) -> categories.Learning:
    """Learn categories from examples, and score every document."""
    return categories.learn(collection, body.examples, replace=body.replace, method=body.method)


@topic.route("POST", f"{COLLECTION}/example-table", admin)
def learn_table(
    collection: Collection, file: InputFile, replace: Replace = False, method: str | None = None
) -> categories.Learning:
    """Learn categories from a table with the columns `id` and `category`."""
    return categories.learn_table(collection, file, replace=replace, method=method)


@topic.route("PUT", EXAMPLE, admin)
def set_categories(collection: Collection, id: DocumentId, body: GivenCategories) -> categories.DocumentCategories:
    """Give one example or correction."""
    return categories.set_categories(collection, id, body.categories)


@topic.route("DELETE", EXAMPLE, admin)
def forget_example(collection: Collection, id: DocumentId) -> categories.DocumentCategories:
    """Leave a document's categories to the method again."""
    return categories.forget_example(collection, id)


@topic.route("GET", f"{COLLECTION}/example-suggestions", reader)
def suggest_examples(
    collection: Collection, limit: Annotated[int, Meta(ge=1, le=categories.MAX_SUGGESTIONS)] = 10
) -> SuggestionList:
    """List the documents whose labels would help most."""
    return SuggestionList(categories.suggest_examples(collection, limit))


@topic.route("GET", f"{COLLECTION}/document-categories/{{id}}", reader)
def get_document_categories(collection: Collection, id: DocumentId) -> categories.DocumentCategories:
    """Show a document's categories, each with its confidence and the terms that decided it."""
    return categories.categories_of(collection, id)

"""Collections, their settings and their backups."""

from dataclasses import dataclass
from typing import Annotated

from flask import Response
from msgspec import Meta

from analogon.collection import library as libraries
from analogon.collection.library import Collection, CollectionSummary, Library
from analogon.operations.admin import preferences, restoring, status
from analogon.readers.items import InputFile
from analogon.web.access import admin, reader
from analogon.web.api.routes import COLLECTION, Topic
from analogon.web.transfers import BYTES, backup_download

topic = Topic("Collections")


@dataclass(frozen=True, slots=True)
class CollectionList:
    collections: list[CollectionSummary]


@topic.route("GET", "/collections", reader)
def list_collections(library: Library) -> CollectionList:
    """List the collections."""
    return CollectionList(libraries.list_collections(library))


@topic.route("GET", COLLECTION, reader)
def get_collection(collection: Collection) -> CollectionSummary:
    """Count a collection's documents."""
    return CollectionSummary(collection.name, collection.size())


@topic.route("PUT", COLLECTION, admin, creates=True)
def make_collection(collection: Collection) -> CollectionSummary:
    """Make an empty collection, unless it exists. Adding documents makes one too."""
    return get_collection(collection.library.collection(collection.name, create=True))


@topic.route("DELETE", COLLECTION, admin)
def delete_collection(collection: Collection) -> None:
    """Delete a collection with all of its documents, models and edits."""
    libraries.delete_collection(collection)


@topic.route("GET", f"{COLLECTION}/status", reader)
def get_status(collection: Collection) -> status.Status:
    """Show how a collection, its model and its jobs stand."""
    return status.status(collection)


@topic.route("GET", f"{COLLECTION}/dashboard", admin)
def get_dashboard(collection: Collection) -> status.Dashboard:
    """Show documents by language and over time, cluster sizes, drift and queue depth."""
    return status.dashboard(collection)


@topic.route("GET", f"{COLLECTION}/settings", reader)
def get_settings(collection: Collection) -> preferences.Preferences:
    """Show a collection's methods."""
    return preferences.get_preferences(collection)


@topic.route("PUT", f"{COLLECTION}/settings", admin)
def set_settings(collection: Collection, body: preferences.Preferences) -> preferences.Preferences:
    """Set a collection's methods. Stored documents follow them from the next reclustering on."""
    return preferences.set_preferences(collection, body)


@topic.route("GET", f"{COLLECTION}/backup", admin, media_types=(BYTES,))
def download_backup(collection: Collection) -> Response:
    """Download the whole collection, with its models and edits."""
    return backup_download(collection)


@topic.route("POST", f"{COLLECTION}/restore", admin, creates=True)
def restore(
    collection: Collection,
    file: InputFile,
    replace: Annotated[bool, Meta(description="Overwrite the collection if it exists.")] = False,
) -> CollectionSummary:
    """Make the collection from a backup. A damaged one is refused before anything changes."""
    with file.path.open("rb") as content:
        return CollectionSummary(collection.name, restoring.restore(collection, content, overwrite=replace))

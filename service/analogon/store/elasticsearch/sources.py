"""Entries as the engine's documents, and back. The fields are described in docs/elasticsearch.md."""

import base64
from collections.abc import Iterable

import msgspec
import xxhash

from analogon.arrays import pack, unpack
from analogon.documents import Document
from analogon.model.profile import Profile
from analogon.store.elasticsearch.connection import Json
from analogon.store.encoding import decode_document, decode_postings, encode_document, encode_postings, searchable_text
from analogon.store.keywords import METADATA, facet_values, keywords_of
from analogon.store.metadata import fields_of
from analogon.store.protocol import Entry, Head, Tombstone
from analogon.terms.description import Description

HEAD_FIELDS = ("key", "revision", "deleted", "id", "title", "source", "digest", "record", "original")
DOCUMENT_FIELDS = ("deleted", "document", "text")

# A term holds 32,766 bytes, and a character takes up to four.
_MAX_KEYWORD_CHARACTERS = 8000


def encode_sources(items: Iterable[Entry | Tombstone], stamp: str) -> dict[int, bytes]:
    return {source["key"]: msgspec.json.encode(source | {"stamp": stamp}) for source in map(_build_source, items)}


def _build_source(item: Entry | Tombstone) -> Json:
    head = Head.of(item)
    if isinstance(item, Tombstone):
        return {name: value for name in HEAD_FIELDS if (value := getattr(head, name)) != ""}
    document, profile = item.document, item.profile
    keywords = keywords_of(profile.language, document.source, item.description, [])
    return {
        **{name: getattr(head, name) for name in HEAD_FIELDS},
        "language": profile.language,
        **{field: fit_keywords(keywords[field]) for field in ("keyphrases", "composite_terms", "semantic_strings")},
        "date": None if profile.date is None else round(profile.date * 1000),
        "metadata": [
            {
                "name": fit_keywords([field.name])[0],
                "values": fit_keywords(field.texts),
                "numbers": field.numbers,
                "facet": facet_values(METADATA + field.name, field.texts),
            }
            for field in fields_of(document.metadata)
        ],
        "text": document.text,
        "words": searchable_text(item.postings),
        "document": encode_document(document).decode(),
        "description": msgspec.msgpack.encode(item.description),
        "postings": encode_postings(item.postings),
        "profile": pack(profile),
    }


def fit_keywords(values: Iterable[str]) -> list[str]:
    """A value too long for a keyword is indexed, and asked for, by its start and its hash."""
    return [
        value if len(value) <= _MAX_KEYWORD_CHARACTERS else value[:200] + xxhash.xxh3_128_hexdigest(value.encode())
        for value in values
    ]


def decode_head(source: Json) -> Head:
    strings = (source.get(name, "") for name in HEAD_FIELDS[3:])
    return Head(source["key"], source["revision"], source["deleted"], *strings)


def decode_stored_document(source: Json) -> Document:
    return decode_document(source["document"].encode(), source["text"])


def decode_profile(source: Json) -> Profile:
    return unpack(base64.b64decode(source["profile"]), Profile)


def decode_entry(source: Json) -> Entry:
    description = msgspec.msgpack.decode(base64.b64decode(source["description"]), type=Description)
    postings = decode_postings(base64.b64decode(source["postings"]))
    return Entry(decode_stored_document(source), description, postings, decode_profile(source))

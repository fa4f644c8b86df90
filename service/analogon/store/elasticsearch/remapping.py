"""Moving a collection to a new mapping while it is read and written.

Documents are copied until few are left behind; then writes are blocked for the last few, and the alias moves in one
call. Each step is safe to repeat and to run in several processes, so whoever meets the block finishes the move.
"""

from analogon.chunks import chunks
from analogon.store.elasticsearch import bulk
from analogon.store.elasticsearch.aliases import Alias, ignore_missing_index, own_alias
from analogon.store.elasticsearch.changes import changes_since
from analogon.store.elasticsearch.connection import Json, path
from analogon.store.elasticsearch.sources import decode_entry, decode_head, encode_sources

_BATCH = 200
_MAX_OPEN_PASSES = 5


def find_outdated_index(alias: Alias) -> str | None:
    newest = alias.definition["mappings"]["_meta"]["mapping"]
    return next((index for index, version in alias.versions().items() if version < newest), None)


def remap(alias: Alias) -> bool:
    """Move the collection to the newest mapping. Returns False if it has that already."""
    if not (index := find_outdated_index(alias)):
        return False
    alias.create_index(alias.newest_index)
    # If the old index vanishes, another process has finished the move or dropped the collection.
    with ignore_missing_index():
        cursor = ""
        for _ in range(_MAX_OPEN_PASSES):
            cursor, copied = _copy_changes(alias, index, cursor)
            if copied <= _BATCH:
                break
        # It returns once the writes under way have finished.
        if not alias.connection.call("PUT", path(index, "_block", "write"))["acknowledged"]:
            raise alias.connection.not_ready(index)
        _copy_changes(alias, index, cursor)
        alias.point_to(alias.newest_index, index)
    return True


def _copy_changes(alias: Alias, index: str, cursor: str) -> tuple[str, int]:
    old = Alias(alias.connection, own_alias(index), alias.definition)
    changes = changes_since(old, cursor)
    ids = [str(key) for key in [*changes.keys.tolist(), *changes.deleted.tolist()]]
    for chunk in chunks(ids, _BATCH):
        bulk.write(alias, [_copy_action(document, alias.newest_index) for document in old.fetch(chunk)])
    alias.connection.refresh(alias.newest_index)
    return changes.cursor, len(ids)


def _copy_action(stored: Json, index: str) -> bulk.Action:
    source = stored["_source"]
    item = decode_head(source).tombstone if source["deleted"] else decode_entry(source)
    # With the old index's version, a slow copier can never overwrite a later state.
    options = {"_index": own_alias(index), "version": stored["_version"], "version_type": "external"}
    (body,) = encode_sources([item], source["stamp"]).values()
    return bulk.Action("index", stored["_id"], body, options)

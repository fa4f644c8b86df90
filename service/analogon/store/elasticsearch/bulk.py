"""Writing many documents in requests of a bounded size, with each item's own result checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec

from analogon.retrying import pauses
from analogon.store.elasticsearch.aliases import Alias, own_alias
from analogon.store.elasticsearch.connection import INDEX_MISSING, Json, is_busy

# Hosted engines may take no more than 10 MB in a request.
_REQUEST_BYTES = 9 << 20
_STATUS_AND_ERROR = "items.*.status,items.*.error"


@dataclass(frozen=True, slots=True)
class Action:
    verb: str
    id: str
    source: bytes = b""
    options: Json = field(default_factory=dict)


def guard_write(stored: Json | None, id: str, source: bytes) -> Action:
    """A write that succeeds only if the document is still as it was fetched, or still absent."""
    if stored is None:
        return Action("create", id, source)
    guard = {"if_seq_no": stored["_seq_no"], "if_primary_term": stored["_primary_term"]}
    # Sequence numbers mean nothing in another index, to which the alias may have moved since.
    place = {"_index": own_alias(stored["_index"])} if "_index" in stored else {}
    return Action("index", id, source, guard | place)


def write(alias: Alias, actions: Sequence[Action], refresh: bool = False) -> set[str]:
    """Returns the ids whose guard no longer held. Makes the index if need be, and waits out a busy engine."""
    alias.check()
    conflicts: set[str] = set()
    for _ in pauses(alias.connection.timeout):
        again = []
        for action, status, error in _send_all(alias, actions, refresh):
            missing = error["type"] == INDEX_MISSING
            if error["type"] == "version_conflict_engine_exception" or (missing and not _suits_new_index(action)):
                conflicts.add(action.id)
            elif missing or is_busy(status, error["type"]):
                again.append((action, status, error))
            else:
                raise alias.connection.explain_refusal(status, error)
        if not again:
            return conflicts
        if any(error["type"] == INDEX_MISSING for _, _, error in again):
            alias.create()
        actions = [action for action, _, _ in again]
    raise alias.connection.explain_refusal(*again[0][1:])


def delete(alias: Alias, ids: Sequence[str]) -> None:
    write(alias, [Action("delete", id) for id in ids])


def _suits_new_index(action: Action) -> bool:
    """A delete or a guarded write refers to existing data, so it must not create the index."""
    return action.verb != "delete" and not action.options


def _group_by_size(actions: Sequence[Action]) -> Iterator[list[Action]]:
    group: list[Action] = []
    size = 0
    for action in actions:
        if group and size + len(action.source) > _REQUEST_BYTES:
            yield group
            group, size = [], 0
        group.append(action)
        size += len(action.source) + len(action.id) + 200
    if group:
        yield group


def _send_all(alias: Alias, actions: Sequence[Action], refresh: bool) -> list[tuple[Action, int, Json]]:
    groups = list(_group_by_size(actions))
    failures = [failure for group in groups for failure in _send_group(alias, group, refresh and len(groups) == 1)]
    if refresh and len(groups) > 1:
        alias.refresh()
    return failures


def _send_group(alias: Alias, actions: Sequence[Action], refresh: bool) -> list[tuple[Action, int, Json]]:
    """The actions that failed, each with its status and error."""
    lines = []
    for action in actions:
        lines.append(msgspec.json.encode({action.verb: {"_index": alias.name, "_id": action.id, **action.options}}))
        if action.source:
            lines.append(action.source)
    reply = alias.connection.call(
        "POST",
        "/_bulk",
        b"\n".join([*lines, b""]),
        require_alias="true",
        refresh="true" if refresh else "false",
        filter_path=_STATUS_AND_ERROR,
    )
    results = ((action, item[action.verb]) for action, item in zip(actions, reply["items"], strict=True))
    return [(action, result["status"], result["error"]) for action, result in results if "error" in result]

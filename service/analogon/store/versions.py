"""The guard against data that a later release wrote."""

from analogon.errors import UnavailableError
from analogon.messages import Message
from analogon.store.protocol import FORMAT_VERSION


def refuse_newer(version: int, place: str | Message) -> None:
    if version > FORMAT_VERSION:
        raise UnavailableError(
            "%(place)s was written by a newer Analogon (format %(version)s; this one reads up to "
            "%(newest)s). Upgrade Analogon to use it. Nothing was changed.",
            place=place,
            version=version,
            newest=FORMAT_VERSION,
        )

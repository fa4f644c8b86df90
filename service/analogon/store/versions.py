"""The guard against data that a later release wrote."""

from analogon.errors import UnavailableError
from analogon.store.protocol import FORMAT_VERSION


def refuse_newer(version: int, place: str) -> None:
    if version > FORMAT_VERSION:
        raise UnavailableError(
            "%(place)s was written by a newer Analogon (format %(version)s; this one reads up to "
            "%(format_version)s). Upgrade Analogon to use it. Nothing was changed.",
            place=place,
            version=version,
            format_version=FORMAT_VERSION,
        )

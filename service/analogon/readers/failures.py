"""Whatever a reader raises, as a reason that a person can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from analogon.errors import InvalidInputError
from analogon.messages import Message, Remedy, message
from analogon.readers.values import storable_text


@contextmanager
def explained(label: str | Message) -> Iterator[None]:
    """Parsers raise errors of every kind on damaged files. Only `InvalidInputError` leaves this block."""
    try:
        yield
    except (InvalidInputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a library written in Rust is not an Exception.
        raise InvalidInputError(_reason(error, label)) from error


def _reason(error: BaseException, label: str | Message) -> Message:
    if isinstance(error, UnicodeDecodeError):
        return message("The text is not valid %(encoding)s.", Remedy.STATE_ENCODING, encoding=error.encoding)
    detail = storable_text(str(error))
    if type(error) is LookupError:
        return message("The encoding is not known (%(detail)s).", Remedy.STATE_ENCODING, detail=detail)
    if isinstance(error, ImportError):
        return message(
            "The reader of %(format)s is not installed whole (%(detail)s). Install Analogon again.",
            format=label,
            detail=detail,
        )
    if isinstance(error, OSError) and error.strerror:
        return message("%(reason)s.", reason=storable_text(error.strerror))
    return message(
        "It cannot be read as %(format)s: it is damaged, cut short or in another format (%(detail)s).",
        format=label,
        detail=" ".join(detail.split())[:200].rstrip(".") or type(error).__name__,
    )

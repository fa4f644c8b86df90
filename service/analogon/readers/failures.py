"""Whatever a reader raises, as a reason that a person can act on."""

from collections.abc import Iterator
from contextlib import contextmanager

from analogon.errors import InvalidInputError
from analogon.readers.values import storable_text


@contextmanager
def explained(label: str) -> Iterator[None]:
    """Parsers raise errors of every kind on damaged files. Only `InvalidInputError` leaves this block."""
    try:
        yield
    except (InvalidInputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a library written in Rust is not an Exception.
        raise InvalidInputError(storable_text(_reason(error, label))) from error


def _reason(error: BaseException, label: str) -> str:
    if isinstance(error, UnicodeDecodeError):
        return f"The text is not valid {error.encoding}. Give --encoding, or save the file as UTF-8."
    if type(error) is LookupError:
        return f"The encoding is not known ({error}). Give --encoding a name such as utf-8, cp1251 or gb18030."
    if isinstance(error, ImportError):
        return f"The reader of {label} is not installed whole ({error}). Install Analogon again."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    detail = " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__
    return f"It cannot be read as {label}: it is damaged, cut short or in another format ({detail})."

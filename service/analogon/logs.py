"""Logs on standard error: a JSON object a line, or plain lines on a terminal. Fields are passed as `extra`."""

import logging
import re
import sys
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

import msgspec

from analogon.settings import Settings

HIDDEN = "***"
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*(?=@)")


class Formatter(logging.Formatter):
    """Hides the settings' secrets and the credentials of any URL, also where a library or a traceback names them."""

    def __init__(self, settings: Settings, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json
        secrets = (getattr(settings, field.name) for field in fields(settings) if not field.repr)
        self._secrets = sorted(filter(None, secrets), key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, message = record.levelname.lower(), self._cleaned(record.getMessage())
        extra = {name: self._field(value) for name, value in vars(record).items() if name not in _STANDARD}
        trace = {"traceback": self._cleaned(self.formatException(record.exc_info))} if record.exc_info else {}
        if self._as_json:
            line = {"time": time, "level": level, "logger": record.name, "message": message}
            return msgspec.json.encode(line | extra | trace).decode()
        words = [time, level, message, *(f"{name}={value!r}" for name, value in extra.items())]
        return "\n".join([" ".join(words), *trace.values()])

    def _field(self, value: Any) -> Any:
        return value if value is None or isinstance(value, int | float) else self._cleaned(str(value))

    def _cleaned(self, text: str) -> str:
        text = _URL_CREDENTIALS.sub(HIDDEN, text)
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return text.encode(errors="backslashreplace").decode()


def configure_logging(settings: Settings) -> None:
    """The level applies to Analogon's own loggers. Libraries log from warnings up, as they put requests in the rest."""
    handler = logging.StreamHandler()
    as_json = settings.log_format == "json" if settings.log_format else not sys.stderr.isatty()
    handler.setFormatter(Formatter(settings, as_json=as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in ("analogon", "analogon_workers"):
        logging.getLogger(package).setLevel(settings.log_level.upper())

import json
import logging
import sys

import pytest

from analogon.logs import Formatter
from analogon.settings import Settings

SETTINGS = Settings(admin_password='a "quoted" secret', elasticsearch_api_key="k3y==")


def record(message, **extra):
    try:
        raise ValueError(message)
    except ValueError:
        return logging.makeLogRecord({"msg": message, "levelname": "ERROR", "exc_info": sys.exc_info(), **extra})


def test_a_record_is_one_line_of_json_with_its_fields():
    line = Formatter(SETTINGS, as_json=True).format(record("Two\nlines \ud800", status=503, job="a1"))
    fields = json.loads(line)
    assert "\n" not in line
    assert (fields["level"], fields["message"], fields["status"], fields["job"]) == (
        "error",
        "Two\nlines \\ud800",
        503,
        "a1",
    )
    assert "ValueError" in fields["traceback"]


@pytest.mark.parametrize("as_json", [True, False])
def test_secrets_are_hidden_in_messages_fields_and_tracebacks(as_json):
    text = f"{SETTINGS.admin_password} k3y== redis://:hunter@22@broker:6379/0"
    line = Formatter(SETTINGS, as_json=as_json).format(record(text, cause=text))
    assert line.count("*** *** redis://***@broker:6379/0") == 3

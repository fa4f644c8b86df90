"""Running `analogon` as a user does."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass

from click.testing import CliRunner

from analogon.cli import program


@dataclass
class Command:
    settings: dict

    def __call__(self, *arguments, status=0, input=None):
        """In this process, which saves each call the start-up."""
        result = CliRunner().invoke(
            program(), list(map(str, arguments)), input=input, env=self.settings, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, status=0):
        return json.loads(self(*arguments, "--json", status=status).stdout)

    def exported(self, *arguments):
        records = map(json.loads, self("export", *arguments).stdout_bytes.splitlines())
        return {record["id"]: record for record in records}

    def start(self, *arguments, program=(sys.executable, "-m", "analogon"), **options):
        """As a process of its own."""
        words = [*program, *map(str, arguments)]
        return subprocess.Popen(words, env=os.environ | self.settings, encoding="utf-8", **options)

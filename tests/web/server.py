"""A real `analogon serve`, as a process of its own."""

import subprocess
from contextlib import contextmanager

from tests.command import Command


@contextmanager
def running(settings, *arguments, **options):
    """The process of `serve` or `up` on a free port, with its address, less the last slash, as `url`."""
    with Command(settings).start(*arguments, "--port", 0, stdout=subprocess.PIPE, **options) as process:
        try:
            process.url = process.stdout.readline().strip().rstrip("/")
            assert process.url.startswith("http://"), "The server did not start."
            yield process
        finally:
            process.terminate()
            try:
                process.wait(30)
            finally:
                process.kill()


@contextmanager
def serving(settings):
    with running(settings, "serve") as process:
        yield process.url

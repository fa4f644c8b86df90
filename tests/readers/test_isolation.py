import os
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from analogon.errors import InvalidInputError
from analogon.readers.isolation import Pool
from analogon.settings import Settings
from tests.readers.making import write


def swell():
    held = b"x" * 300_000_000
    time.sleep(600)
    return held


@pytest.mark.parametrize(
    ("task", "limits", "reason"),
    [
        (partial(time.sleep, 600), {"max_parse_seconds": 2}, "more than 2 seconds"),
        (partial(os._exit, 1), {}, "crashed"),
        (swell, {"max_parse_memory_mb": 200}, "more than 200 MB"),
    ],
)
@pytest.mark.parametrize("way", ["submit", "submit_quick"])
def test_a_bad_parser_takes_only_its_own_task(tmp_path, task, limits, reason, way):
    with closing(Pool(Settings(**limits), tmp_path)) as pool:
        tasks = [*[os.getpid] * 5, task, os.getpid, os.getpid]
        futures = list(map(getattr(pool, way), tasks))
        bad = futures.pop(5)
        with pytest.raises(InvalidInputError, match=reason):
            bad.result()
        workers = {future.result() for future in (*futures, pool.submit(os.getpid))}
    assert os.getpid() not in workers
    assert not any(map(psutil.pid_exists, workers))


def test_parsers_end_when_the_importer_is_killed(tmp_path):
    script = """
import os, pathlib, time
from analogon.readers.isolation import Pool
from analogon.settings import Settings
print(Pool(Settings(), pathlib.Path()).submit(os.getpid).result(), flush=True)
time.sleep(600)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as importer:
        assert int(importer.stdout.readline()) != importer.pid
        importer.kill()
        # The output ends only when every process that shares it has ended.
        assert importer.communicate(timeout=60)[0] == b""


def test_a_script_needs_no_main_guard_and_json_lines_need_no_parser(tmp_path):
    write(tmp_path / "a.jsonl", '{"text": "Frost"}')
    write(tmp_path / "b.html", "<p>Rain</p>")
    script = """
import sys
from pathlib import Path
from analogon.readers.items import ReadOptions
from analogon.readers.reading import read
from analogon.settings import Settings
for name in ("a.jsonl", "b.html"):
    (found,) = read([Path(name)], ReadOptions(), Settings())
    print(found.document.text, *sorted({"loky", "chardet", "lxml"} & sys.modules.keys()))
"""
    command = [sys.executable, write(tmp_path / "script.py", script)]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout.splitlines(), result.stderr) == (["Frost", "Rain loky"], "")

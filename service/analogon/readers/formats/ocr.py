"""Scanned pages, through Tesseract where it is installed."""

import io
import os
import re
import shutil
import subprocess
from functools import cache
from typing import Any

from analogon.errors import InvalidInputError

# Tesseract's installer for Windows does not add it to PATH.
_USUAL_FOLDER = r"C:\Program Files\Tesseract-OCR"
_DOTS_AN_INCH = 300
_MOST_PIXELS = 20_000_000
_LANGUAGES = ("eng", "rus", "chi_sim", "uig")
_BY_SCRIPT = {"Cyrillic": ("rus", "eng"), "Han": ("chi_sim", "eng"), "Arabic": ("uig",)}
_LEAST_CONFIDENCE = 2
_SPACE_IN_CHINESE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) +(?=[\u3000-\u9fff\uff00-\uffef])")


def program() -> str | None:
    return shutil.which("tesseract", path=os.pathsep.join([*os.get_exec_path(), _USUAL_FOLDER]))


def read_page(page: Any) -> list[str]:
    """The lines on a PDFium page. There are none without Tesseract."""
    if program() is None:
        return []
    width, height = page.get_size()
    scale = min(_DOTS_AN_INCH / 72, (_MOST_PIXELS / (width * height)) ** 0.5)
    picture = io.BytesIO()
    page.render(scale=scale, grayscale=True).to_pil().convert("L").save(picture, "PPM")
    image, source = picture.getvalue(), ("stdin", "stdout", "--dpi", str(round(72 * scale)))
    # All four languages at once are several times slower than the right one, and confuse letters that look alike.
    found = dict(re.findall(r"^(.+): (.+?)\s*$", _run(*source, "--psm", "0", image=image).stdout.decode(), re.M))
    wanted = _BY_SCRIPT.get(found.get("Script", ""), _LANGUAGES)
    if float(found.get("Script confidence", 0)) < _LEAST_CONFIDENCE:
        wanted = _LANGUAGES
    languages = [name for name in wanted if name in installed_languages()] or ["eng"]
    turned = found.get("Rotate", "0") != "0"
    result = _run(*source, "-l", "+".join(languages), "--psm", "1" if turned else "3", image=image)
    if result.returncode:
        raise InvalidInputError(
            "Tesseract failed: %(detail)s", detail=result.stderr.decode(errors="replace").strip()[-200:]
        )
    text = _SPACE_IN_CHINESE.sub("", result.stdout.decode())
    return [line for line in map(str.strip, text.splitlines()) if line]


@cache
def installed_languages() -> list[str]:
    return _run("--list-langs").stdout.decode(errors="replace").split()


def _run(*arguments: str, image: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([program() or "tesseract", *arguments], input=image, capture_output=True)

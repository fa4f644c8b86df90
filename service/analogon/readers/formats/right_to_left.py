"""Lines of a PDF in the Arabic script, put in reading order from where their glyphs stand.

PDFium's own order cannot be relied on: it depends on the program that wrote the file, and leaves whole words
backwards, or the two letters of لا swapped.
"""

import ctypes
import re
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium

from analogon.languages.uyghur import normalise

_ARABIC = "\u0621-\u065f\u066e-\u06d5\ufb50-\ufdff\ufe70-\ufefc"
_LETTER = re.compile(f"[{_ARABIC}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_ARABIC}]")
_NUMBER = r"\d+(?:[.,:/]\d+)*"
_LEFT_TO_RIGHT_RUN = re.compile(
    rf"(?:{_NUMBER})?{_OTHER_LETTER.pattern}(?:[^{_ARABIC}()«»]*[^\W_{_ARABIC}])?|{_NUMBER}"
)
_RIGHT_TO_LEFT_RUN = re.compile(rf"[{_ARABIC}](?:[\W\d]*[{_ARABIC}])*")
_BRACKET = re.compile(r"[()\[\]«»]")
_PAIRS = {bracket: pair for pair in ("()", "[]", "«»") for bracket in pair}
_OPENS_A_LIGATURE = "ئل"
_NOT_UYGHUR = re.compile("[ثحذصضطظعةیک]")
_WORD_WITH_HEH = re.compile(f"[{_ARABIC}]*ه[{_ARABIC}]*")
_WORD_GAP = 0.1
"""The least gap between words, as a share of the line's height."""


@dataclass(slots=True)
class _Glyph:
    text: str
    left: float
    right: float


def _has_arabic(text: str) -> bool:
    return not text.isascii() and _LETTER.search(text) is not None


def reorder_lines(text: str, spans: list[tuple[int, int]], characters: Any) -> list[str]:
    """The lines at `spans` of a page's text. `characters` is the page's PDFium text object."""
    lines = [text[start:end] for start, end in spans]
    if not _has_arabic(text):
        return lines
    lines = [
        _reorder_line(text, *span, characters) if _has_arabic(line) else line
        for line, span in zip(lines, spans, strict=True)
    ]
    if 50 * len(_NOT_UYGHUR.findall(text)) > len(_LETTER.findall(text)):
        return lines
    # PDFium turns the glyphs of the vowel ە into the Arabic letter that looks the same.
    return [_WORD_WITH_HEH.sub(lambda word: normalise(word[0]), line) for line in lines]


def _reorder_line(text: str, start: int, end: int, characters: Any) -> str:
    glyphs: dict[float, _Glyph] = {}
    x, y, height, baselines = ctypes.c_double(), ctypes.c_double(), 0.0, []
    hyphen = "\ufffe" if text[end - 1] == "\ufffe" else ""
    for index in range(start, end - len(hyphen)):
        if not text[index].isspace():
            pdfium.raw.FPDFText_GetCharOrigin(characters, index, x, y)
            left, bottom, right, top = characters.get_charbox(index, loose=True)
            glyph = glyphs.setdefault(round(x.value, 2), _Glyph("", min(left, x.value), right))
            glyph.text += text[index]
            glyph.right, height = max(glyph.right, right), max(height, top - bottom)
            baselines.append(y.value)
    if max(baselines) - min(baselines) > 2 * height:  # The line is turned, so x tells nothing.
        return text[start:end]
    seen = _join_glyphs([glyphs[origin] for origin in sorted(glyphs)], _WORD_GAP * height)
    if len(_LETTER.findall(seen)) >= len(_OTHER_LETTER.findall(seen)):
        return _reverse_text(seen) + hyphen
    return _RIGHT_TO_LEFT_RUN.sub(lambda run: _reverse_text(run[0]), seen) + hyphen


def _join_glyphs(glyphs: list[_Glyph], word_gap: float) -> str:
    pieces, edge = [], glyphs[0].left
    for glyph in glyphs:
        if glyph.left - edge > word_gap:
            pieces.append(" ")
        # The letters of one glyph share a position, and come in either order.
        pieces.append(glyph.text[::-1] if glyph.text[0] in _OPENS_A_LIGATURE else glyph.text)
        edge = max(edge, glyph.right)
    return "".join(pieces)


def _reverse_text(seen: str) -> str:
    """Numbers and words in other scripts keep their own direction."""
    text = _LEFT_TO_RIGHT_RUN.sub(lambda run: run[0][::-1], seen)[::-1]
    return _BRACKET.sub(_orient_bracket, text)


def _orient_bracket(bracket: re.Match[str]) -> str:
    """Some programs store a bracket as it is drawn, and some as it is meant."""
    before = bracket.string[: bracket.start()][-1:]
    after = bracket.string[bracket.end() :][:1]
    if before.isalnum() == after.isalnum() and bool(before.strip()) == bool(after.strip()):
        return bracket[0]
    return _PAIRS[bracket[0]][0 if after.isalnum() or not before.strip() else 1]

"""A PDF's printed lines back to running text: in reading order, and with words that a line's end broke made whole.

Lines in the Arabic script are ordered by where their glyphs stand. PDFium's own order depends on the program that wrote
the file, and leaves whole words backwards, or the two letters of لا swapped.
"""

import ctypes
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import quantiles
from typing import Any

import pypdfium2 as pdfium

from analogon.languages.uyghur import normalise

_HYPHENS = "-\u2010\u00ad"
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_WORD = 40
_FULL_LINE = 0.7
_CHINESE = re.compile(r"[\u3001-\u303f\u3400-\u9fff\uff01-\uff5e“”‘’]")
_RUSSIAN = re.compile(r"[а-яё]+")
_RUSSIAN_PARTICLES = {"то", "либо", "нибудь", "таки", "ка"}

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


def unwrap(pages: list[list[str]]) -> list[str]:
    """Each page's running text. It ends in the separator, if any, that belongs before the next page."""
    lines = [line for page in pages for line in page]
    joiner = _Joiner(lines)
    following = iter([*lines[1:], ""])
    return ["".join([joiner.end(line, next(following)) for line in page]).replace("\u00ad", "") for page in pages]


class _Joiner:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        widths = [_width(line) for line in lines[:: 1 + len(lines) // 500]]
        usual = quantiles(widths, n=5)[-1] if len(widths) > 9 else max(widths, default=0)
        self._full_width = _FULL_LINE * max(usual, 30)

    def end(self, line: str, following: str) -> str:
        """The line with its separator: nothing within a word, a space within a paragraph, or else a blank line."""
        if not following:
            return line
        if line[-1] in _HYPHENS and line[-2:-1].isalnum() and following[0].isalnum():
            return line[:-1] + "-" * (line[-1] != "\u00ad" and self._keeps_hyphen(line[:-1], following))
        is_full = _width(line) >= self._full_width
        if _CHINESE.match(line[-1]) and _CHINESE.match(following):
            return line if is_full or _splits_chinese_word(line, following) else line + "\n\n"
        if line[-1] == "\u00ad":
            return line
        goes_on = following[0].islower() or is_full
        return line + (" " if goes_on else "\n\n")

    def _keeps_hyphen(self, line: str, following: str) -> bool:
        """How the document spells the word elsewhere decides; failing that, a dictionary."""
        before, after = _LAST_WORD.search(line[-_LONGEST_WORD:]), _FIRST_WORD.match(following)
        if not before or not after:
            return True
        if after[0][0].isupper() != before[0].isupper():
            return True  # As in Нью-Йорк and PDF-файл.
        left, right = before[0].lower(), after[0].lower()
        joined, hyphenated = self._words[left + right], self._words[f"{left}-{right}"]
        if joined or hyphenated:
            return hyphenated > joined
        if _RUSSIAN.fullmatch(left + right):
            return _is_russian_compound(left, right)
        return (left + right).isascii() and _is_english_compound(left, right)

    @cached_property
    def _words(self) -> Counter[str]:
        counts = Counter(" ".join(self._lines).lower().split())
        for word, count in list(counts.items()):
            if (bare := word.strip('.,;:!?()«»"“”')) != word:
                counts[bare] += count
        return counts


def _width(line: str) -> int:
    """A Chinese character is as wide as two letters."""
    return len(line) * 2 if _CHINESE.match(line, len(line) // 2) else len(line)


def _is_russian_compound(left: str, right: str) -> bool:
    from analogon.languages.russian.dictionary import parse_word as known

    if known(left + right):
        return False
    if known(f"{left}-{right}") or (right in _RUSSIAN_PARTICLES and known(left)):
        return True
    # Such as «научно-технический»: both halves are words, and the first ends as an adverb does.
    return len(left) > 4 and len(right) > 3 and left.endswith("о") and bool(known(left) and known(right))


def _is_english_compound(left: str, right: str) -> bool:
    from analogon.languages.english import is_common

    both_are_words = min(len(left), len(right)) > 2 and is_common(left) and is_common(right)
    return both_are_words and (left in ("well", "self") or not is_common(left + right))


def _splits_chinese_word(line: str, following: str) -> bool:
    import rjieba

    tail = line[-6:]
    return any(start < len(tail) < end for _, start, end in rjieba.tokenize(tail + following[:6], "default", False))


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

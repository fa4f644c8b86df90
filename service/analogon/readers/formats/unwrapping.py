"""Printed lines back to running text: words that were broken at a line's end are made whole."""

import re
from collections import Counter
from functools import cached_property
from statistics import quantiles

_HYPHENS = "-\u2010\u00ad"
_LAST_WORD = re.compile(r"[^\W\d_]+$")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_WORD = 40
_FULL_LINE = 0.7
_CHINESE = re.compile(r"[\u3001-\u303f\u3400-\u9fff\uff01-\uff5e“”‘’]")
_RUSSIAN = re.compile(r"[а-яё]+")
_RUSSIAN_PARTICLES = {"то", "либо", "нибудь", "таки", "ка"}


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
        self._full_width = _FULL_LINE * max(
            quantiles(widths, n=5)[-1] if len(widths) > 9 else max(widths, default=0), 30
        )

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

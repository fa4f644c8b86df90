"""Numbers as people and spreadsheets write them."""

import math
import re

_EXACT_DIGITS = 15
_SPACES = " \u00a0\u202f\u2009'’"
_PLAIN = str.maketrans("−－＋．，％（）", "--+.,%()")
_CURRENCY = re.compile(r"^([-+(]?)\s*[$€£¥￥₽]\s*|\s*(?:[$€£¥￥₽元]|руб\.?|р\.)(?=\)?$)")
_CODE = re.compile(rf"0\d+|\+\d{{10,}}|\d{{{_EXACT_DIGITS + 1},}}")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+"
    return re.compile(rf"([-+]?)({whole}|(?=[{decimal}]\d))(?:[{decimal}](\d+))?([eE][-+]?\d{{1,3}})?")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def is_code(text: str) -> bool:
    """Postcodes, telephone and account numbers would lose something as numbers."""
    return _CODE.fullmatch(text) is not None


def parse_number(text: str, decimal_mark: str) -> int | float | None:
    """A currency sign is dropped, `(5)` and `5-` are -5 as in accounts, and `5%` is 0.05 as in a spreadsheet."""
    if text.isdecimal():
        return None if is_code(text) else int(text)
    text = _CURRENCY.sub(r"\1", text.translate(_PLAIN))
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    elif text.endswith("-"):
        text = f"-{text[:-1]}"
    percent = text.endswith("%")
    match = _PATTERNS[decimal_mark].fullmatch(text[:-1].rstrip() if percent else text)
    if match is None or is_code(text):
        return None
    sign, whole, fraction, exponent = match.groups("")
    digits = "".join(filter(str.isdecimal, whole)) or "0"
    if not (fraction or exponent or percent):
        return int(sign + digits)
    number = float(f"{sign}{digits}.{fraction}e{int(exponent[1:] or 0) - 2 * percent}")
    return number if math.isfinite(number) else None

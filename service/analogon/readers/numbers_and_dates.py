"""Parsing numbers as people write them, and English, Russian, Chinese and Uyghur dates to ISO 8601.

General date parsers fill in whatever a value leaves out, and so find a date in "5" or "1.2". Here all of a value
must be a date, and the order of day and month is the caller's to give.
"""

import math
import re
import unicodedata
from datetime import datetime, timedelta, timezone

_MONTH_NAMES = (
    "january jan январь января янв يانۋار",
    "february feb февраль февраля фев февр فېۋرال",
    "march mar март марта мар مارت",
    "april apr апрель апреля апр ئاپرېل",
    "may май мая ماي",
    "june jun июнь июня июн ئىيۇن",
    "july jul июль июля июл ئىيۇل",
    "august aug август августа авг ئاۋغۇست",
    "september sep sept сентябрь сентября сен сент سېنتەبىر",
    "october oct октябрь октября окт ئۆكتەبىر",
    "november nov ноябрь ноября ноя нояб نويابىر",
    "december dec декабрь декабря дек دېكابىر",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_DAY_ZERO = datetime(1899, 12, 30)
_FIRST_SHORT_YEAR = 69
"""As in POSIX: 69 is 1969, and 68 is 2068."""

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?)?")
_NAME = r"(?P<month>[^\W\d_]{3,9})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"(?P<first>\d\d?)(?P<mark>[-/])(?P<second>\d\d?)(?P=mark){_YEAR}",
    # 1.2.24 is more often a version or a section.
    r"(?P<first>\d\d?)\.(?P<second>\d\d?)\.(?P<year>\d{4}|(?<=^\d\d\.\d\d\.)\d\d)",
    rf"{_DAY}\.?[- /]?{_NAME},?[- /]?{_YEAR}",
    rf"{_NAME} {_DAY},? (?P<year>\d{{4}})",
    r"(?P<year>\d{4}) ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号]?",
    r"(?P<year>\d{4})[- ]+يىلى? (?P<month>\d\d?)[- ]+ئاي(?:نىڭ)? (?P<day>\d\d?)[- ]+كۈنى",
    rf"(?P<year>\d{{4}})[- ]+يىلى? (?P<day>\d\d?)[- ]+{_NAME}",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?: ?(?:г\.?|года))?(?:(?:t|,? |(?<=日))(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<seconds>\d\d)(?:[.,](?P<fraction>\d+))?)? ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)

_EXACT_DIGITS = 15
_SPACES = " \u00a0\u202f\u2009'’"
_TO_ASCII = str.maketrans("−－＋．，％（）", "--+.,%()")
_CURRENCY = re.compile(r"^([-+(]?)\s*[$€£¥￥₽]\s*|\s*(?:[$€£¥￥₽元]|руб\.?|р\.)(?=\)?$)")
_CODE = re.compile(rf"0\d+|\+\d{{10,}}|\d{{{_EXACT_DIGITS + 1},}}")


def is_iso_date(text: str) -> bool:
    return _ISO.fullmatch(text) is not None


def parse_date(text: str, order: str) -> str | None:
    """`order` is `dmy` or `mdy`, and matters only where the year comes last and the month is a number."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    for date in _DATES:
        if match := re.fullmatch(_WEEKDAY + date + _TIME, text):
            try:
                return _format_iso(match.groupdict(""), order)
            except ValueError:
                return None
    return None


def parse_numeric_date(text: str) -> str | None:
    """20240315, or a spreadsheet's count of days, such as 45366. Only its column's name marks either as a date."""
    if re.fullmatch(r"[12]\d{7}", text):
        return parse_date(f"{text[:4]}-{text[4:6]}-{text[6:]}", "dmy")
    if not re.fullmatch(r"[1-6]\d{4}(?:[.,]\d+)?", text):
        return None
    moment = _DAY_ZERO + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    return moment.isoformat().removesuffix("T00:00:00")


def _format_iso(groups: dict[str, str], order: str) -> str:
    if "first" in groups:
        day, month = (groups["first"], groups["second"])[:: 1 if order == "dmy" else -1]
    else:
        day, month = groups["day"], groups["month"]
    year = int(groups["year"])
    if len(groups["year"]) == 2:
        year += 1900 if year >= _FIRST_SHORT_YEAR else 2000
    moment = datetime(year, _MONTHS.get(month) or int(month), int(day))
    if not groups["hour"]:
        return moment.date().isoformat()
    hour = int(groups["hour"])
    return moment.replace(
        hour=hour % 12 + 12 * (groups["half"] == "pm") if groups["half"] else hour,
        minute=int(groups["minute"]),
        second=int(groups["seconds"] or 0),
        microsecond=int(groups["fraction"][:6].ljust(6, "0")),
        tzinfo=_parse_zone(groups["zone"]),
    ).isoformat()


def _parse_zone(text: str) -> timezone | None:
    if not text:
        return None
    digits = "".join(filter(str.isdigit, text))
    offset = timedelta(hours=int(digits[:2] or 0), minutes=int(digits[2:] or 0))
    return timezone(-offset if text.startswith("-") else offset)


def _compile_number(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+"
    return re.compile(rf"([-+]?)({whole}|(?=[{decimal}]\d))(?:[{decimal}](\d+))?([eE][-+]?\d{{1,3}})?")


_NUMBER_PATTERNS = {".": _compile_number(".", ","), ",": _compile_number(",", ".")}


def is_code(text: str) -> bool:
    """Postcodes, telephone and account numbers would lose something as numbers."""
    return _CODE.fullmatch(text) is not None


def parse_number(text: str, decimal_mark: str) -> int | float | None:
    """A currency sign is dropped, `(5)` and `5-` are -5 as in accounts, and `5%` is 0.05 as in a spreadsheet."""
    if text.isdecimal():
        return None if is_code(text) else int(text)
    text = _CURRENCY.sub(r"\1", text.translate(_TO_ASCII))
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    elif text.endswith("-"):
        text = f"-{text[:-1]}"
    percent = text.endswith("%")
    match = _NUMBER_PATTERNS[decimal_mark].fullmatch(text[:-1].rstrip() if percent else text)
    if match is None or is_code(text):
        return None
    sign, whole, fraction, exponent = match.groups("")
    digits = "".join(filter(str.isdecimal, whole)) or "0"
    if not (fraction or exponent or percent):
        return int(sign + digits)
    number = float(f"{sign}{digits}.{fraction}e{int(exponent[1:] or 0) - 2 * percent}")
    return number if math.isfinite(number) else None

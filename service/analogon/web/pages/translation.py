"""The interface's language: which one a visitor gets, its messages, and its way of writing numbers and dates."""

import io
import unicodedata
from collections import Counter
from datetime import UTC, date, datetime
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

from babel import Locale, dates, numbers
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from flask import Flask, g, request

from analogon.messages import Message

LANGUAGES = {"en": "English", "ru": "Русский", "zh": "中文"}
SOURCE_LANGUAGE = "en"
COOKIE = "analogon_language"
RIGHT_TO_LEFT = {"ar", "fa", "he", "ug", "ur"}
_PERIOD_SKELETONS = {"day": "yMMMd", "week": "yMMMd", "month": "yMMM", "year": "y"}


def install(app: Flask) -> None:
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.globals.update(interface_language=interface_language, interface_languages=LANGUAGES)
    for helper in (explain, number, percent, moment, ago, period, language_name, direction):
        app.add_template_filter(helper)
    app.add_template_test(right_to_left)


def interface_language() -> str:
    """The visitor's choice, or else the first of the browser's languages that there is."""
    if "language" not in g:
        wanted = [
            request.cookies.get(COOKIE),
            *(tag.split("-")[0].lower() for tag in request.accept_languages.values()),
        ]
        g.language = next((code for code in wanted if code in LANGUAGES), SOURCE_LANGUAGE)
    return str(g.language)


def gettext(text: str) -> str:
    return _catalogue(interface_language()).gettext(text)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(interface_language()).ngettext(singular, plural, count)


def explain(cause: Message | str) -> str:
    """In the page's words and the visitor's language. Jobs of earlier releases stored plain text, which is kept."""
    return cause if isinstance(cause, str) else cause.worded("page", gettext)


def number(value: float) -> str:
    return numbers.format_decimal(value, locale=_locale())


def percent(share: float) -> str:
    return numbers.format_percent(share, locale=_locale())


def moment(when: datetime) -> str:
    """In its own time zone, which is named."""
    day, time = dates.format_date(when, locale=_locale()), dates.format_time(when, "HH:mm", locale=_locale())
    return f"{day}, {time} {when.tzname()}"


def ago(when: datetime) -> str:
    return dates.format_timedelta(when - datetime.now(UTC), add_direction=True, locale=_locale())


def period(start: date, unit: str) -> str:
    return dates.format_skeleton(_PERIOD_SKELETONS[unit], datetime(*start.timetuple()[:3]), locale=_locale())


def language_name(code: str) -> str:
    name = str(_locale().languages.get(code, code))
    return name[:1].upper() + name[1:]


def direction(code: str | None) -> str:
    """A Uyghur text may open with a Latin name, from which a browser would guess wrongly."""
    return "rtl" if code in RIGHT_TO_LEFT else "auto"


def right_to_left(text: str) -> bool:
    """Whether most of its letters run that way."""
    kinds = Counter(map(unicodedata.bidirectional, text))
    return kinds["AL"] + kinds["R"] > kinds["L"]


def _locale() -> Locale:
    return _parsed_locale(interface_language())


_parsed_locale = cache(Locale.parse)


@cache
def _catalogue(language: str) -> NullTranslations:
    """Compiled at first use, so that no install needs a build step."""
    if language == SOURCE_LANGUAGE:
        return NullTranslations()
    compiled = io.BytesIO()
    with (files("analogon.web") / "translations" / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))

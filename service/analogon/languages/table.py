"""The languages that are analysed in full. To add one, write its folder, give it a `Grammar` and list it here."""

from analogon.languages.chinese import CHINESE
from analogon.languages.english import ENGLISH
from analogon.languages.russian import RUSSIAN
from analogon.languages.uyghur import UYGHUR

LANGUAGES = {language.code: language for language in (ENGLISH, RUSSIAN, UYGHUR, CHINESE)}
BY_SCRIPT = {int(language.script): language for language in LANGUAGES.values() if language.script}
"""A script has one such language, which analyses its words in queries and in texts of other scripts."""

"""SHIM"""

from analogon.languages.russian.dictionary import readings_of as readings_of

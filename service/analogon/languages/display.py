"""SHIM"""

from analogon.languages.phrases import display as display

"""SHIM"""

from analogon.languages.tokens import cut_before as cut_before

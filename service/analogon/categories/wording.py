"""SHIM"""

from analogon.categories.mixture import deciding_terms as deciding_terms

"""SHIM"""

from analogon.languages.phrases import composite_terms as composite_terms
from analogon.languages.phrases import may_extend as may_extend

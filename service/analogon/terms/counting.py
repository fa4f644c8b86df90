"""SHIM"""

from analogon.terms.composite_terms import TermCounts as TermCounts
from analogon.terms.composite_terms import count_terms as count_terms

"""SHIM"""

from analogon.terms.spelling import occurrences as occurrences
from analogon.terms.spelling import spellings_in as spellings_in

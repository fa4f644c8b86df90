"""The default key phrases."""

from analogon.arrays import Floats
from analogon.terms.evidence import Evidence


def auto(evidence: Evidence) -> Floats:
    return evidence.summed(evidence.ranks.words) * evidence.rarities

"""SHIM"""

from analogon.terms.auto import features as features

"""SHIM"""

from analogon.categories.active_learning import doubts as doubts
from analogon.categories.active_learning import most_telling as most_telling

"""SHIM"""

from analogon.clustering.partitions import by_size as by_size
from analogon.clustering.partitions import communities as communities

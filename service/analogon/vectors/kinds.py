"""SHIM"""

from analogon.vectors.features import KINDS as KINDS
from analogon.vectors.features import METADATA as METADATA
from analogon.vectors.features import Batch as Batch
from analogon.vectors.features import of_values as of_values

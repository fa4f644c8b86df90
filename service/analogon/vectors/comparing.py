"""SHIM"""

from analogon.vectors.pairwise import Compare as Compare
from analogon.vectors.pairwise import Scale as Scale
from analogon.vectors.pairwise import in_blocks as in_blocks
from analogon.vectors.pairwise import nearest_of as nearest_of

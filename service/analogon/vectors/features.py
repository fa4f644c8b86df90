"""SHIM"""

from analogon.vectors.bag import bags as bags
from analogon.vectors.bag import counted as counted

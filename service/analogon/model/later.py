"""TEMPORARY"""

import sys

from analogon.model import placing
from analogon.model.placing import Later as Later

# A test patches `later.place`.
sys.modules[__name__] = placing

"""SHIM"""

from analogon.store.protocol import refuse_newer as refuse_newer

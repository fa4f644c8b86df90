"""SHIM"""

from analogon.searching.query import Postings as Postings

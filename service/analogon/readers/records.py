"""SHIM"""

from analogon.readers.building import build_document as build_document
from analogon.readers.building import checked_metadata as checked_metadata
from analogon.readers.building import document_from as document_from
from analogon.readers.language_names import language_code as language_code

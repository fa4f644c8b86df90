"""SHIM"""

from analogon.embeddings.encoder import EncoderInfo as EncoderInfo
from analogon.embeddings.encoder import known_languages as known_languages
from analogon.embeddings.encoder import mark_of as mark_of

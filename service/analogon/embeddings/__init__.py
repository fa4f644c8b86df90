"""Vectors from an optional sentence-embedding model."""

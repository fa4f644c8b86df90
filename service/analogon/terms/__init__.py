"""Composite terms, semantic strings, graph ranking and key phrases."""

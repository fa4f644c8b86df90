"""Analogon makes a pile of documents explorable."""

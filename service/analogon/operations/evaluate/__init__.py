"""Comparing methods on labelled documents."""

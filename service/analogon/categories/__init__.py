"""Sorting documents into the categories that a user shows by example."""

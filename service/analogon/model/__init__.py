"""The published model of a collection, and the live view over it."""

"""Bringing documents in."""

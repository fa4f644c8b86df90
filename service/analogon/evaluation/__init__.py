"""Scoring methods against labels and keywords."""

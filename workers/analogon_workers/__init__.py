"""Celery workers and the scheduler."""

"""Long work as records in the store, run here or on Celery workers."""

"""Single documents, and exports of many."""

"""Search and find-similar."""

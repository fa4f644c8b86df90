"""Term vectors, their projection, neighbours and find-similar."""

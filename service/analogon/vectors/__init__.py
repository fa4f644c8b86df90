"""Term vectors, their projection, neighbours and near-duplicates."""

"""Index settings and mappings for Elasticsearch and OpenSearch, as JSON."""

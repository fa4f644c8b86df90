"""The store for teams: everything in Elasticsearch or OpenSearch, by the same requests."""

"""Clustering methods, the tree of clusters, labels and identity across runs."""

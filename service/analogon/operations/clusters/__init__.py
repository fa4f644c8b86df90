"""Looking at clusters, and editing them."""

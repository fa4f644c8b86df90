"""What a query means and what it matches, apart from any store."""

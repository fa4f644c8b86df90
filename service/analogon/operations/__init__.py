"""What a user can do. The command line, the API and the pages all call these functions."""

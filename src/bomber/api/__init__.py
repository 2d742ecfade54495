"""The names in `bomber.__all__` that serve every game."""

"""Scores, ratings and tests of significance."""

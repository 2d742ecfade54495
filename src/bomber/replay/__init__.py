"""The one replay format: JSON Lines, written as the game goes. See docs/file-formats.md."""

"""One module per subcommand. Each parses, calls and prints."""

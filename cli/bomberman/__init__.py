"""The subcommands that only Bomberman has."""

"""The subcommands that only u3t has."""

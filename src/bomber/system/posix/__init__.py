"""Child processes, commands and the terminal on Linux and macOS."""

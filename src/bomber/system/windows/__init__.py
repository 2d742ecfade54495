"""Child processes, waiting, commands and the console on Windows."""

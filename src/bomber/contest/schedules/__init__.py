"""Who plays whom, and in what order."""

"""CodinGame's referees: the old style, `referee:`, and the new, `runner:`."""

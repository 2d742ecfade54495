"""A standing league: entrants come at any time, and the games that say most are played."""

"""The commands of a league that has a site. cli/league.py lists them."""

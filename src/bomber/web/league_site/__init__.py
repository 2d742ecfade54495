"""The site of `league serve`: the viewer, with people who sign in, hand in and ask for games."""

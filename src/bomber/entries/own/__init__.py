"""A user's own bots, given as paths: copied, built and checked as hand-ins are, but unconfined."""

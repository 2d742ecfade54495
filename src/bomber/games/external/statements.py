"""The labels of what bomber itself states in the replay of a program's game."""

FAILED = "failed"  # the referee has failed once a bot was out
ANY_ORDER = "any order"  # an engine has first left the order of seats and turns
ALL_OUT = "all out"  # the game is ended because every seat is out

"""The names of the two ways to score a game."""

from typing import Literal, get_args

U3tRules = Literal["standard", "codingame"]
RULES: tuple[U3tRules, ...] = get_args(U3tRules)

"""The names of the two ways to score a game."""

from typing import Literal

U3tRules = Literal["standard", "codingame"]

"""Ultimate Tic-Tac-Toe as a game to referee."""

from typing import Literal

import msgspec


class U3tSetup(msgspec.Struct, frozen=True, tag="u3t", tag_field="name"):
    rules: Literal["standard", "codingame"] = "standard"
    opening_plies: int = 0  # moves drawn from the game's seed before the bots take over

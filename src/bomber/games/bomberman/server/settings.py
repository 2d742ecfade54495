"""What a host decides before the server starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from bomber.games.bomberman.game import BombermanGame


@dataclass(frozen=True)
class Settings:
    game: BombermanGame
    players: tuple[str, ...]  # for each seat, "tcp" or a built-in bot's name
    seed: int  # of the first game; each later game adds one
    turn_ms: int
    lockstep: bool
    move_buffer: int
    max_turns: int
    games: int  # 0 serves until interrupted
    replay: Path | None
    tokens: Mapping[str, str] | None  # each player's secret, by name
    line_bytes: int
    max_connections: int
    max_per_address: int | None  # None limits remote addresses only

"""What a host decides before the server starts."""

from dataclasses import dataclass
from pathlib import Path

from bomber.games.bomberman.game import BombermanGame
from bomber.games.bomberman.server.tokens import TokenFile


@dataclass(frozen=True)
class Settings:
    game: BombermanGame
    players: tuple[str, ...]  # for each seat, "tcp" or a built-in bot's name
    seed: int | None  # of game 1; each later game adds one. None draws one for each game
    turn_ms: int
    lockstep: bool
    move_buffer: int
    max_turns: int
    games: int  # 0 serves until interrupted
    replay: Path | None
    tokens: TokenFile | None
    line_bytes: int
    max_connections: int
    max_per_address: int | None  # None limits remote addresses only
    is_contest: bool = False  # whether its results are rated

"""The bodies of Bomberman's `settings` and `turn` frames, in the full and the sample format."""

import msgspec

from bomber._core import (
    Bomberman,
    bomberman_read_full_turn,
    bomberman_read_sample_turn,
)
from bomber.games.bomberman.rules import SAMPLE_RULES, Rules, told_rules

_TO_SAMPLE = bytes.maketrans(b"R?.*brk", b"##_____")
_ON_A_BOMB = 4  # added to a player's digit


def full_settings(game: Bomberman) -> bytes:
    rules = told_rules(game.rules)
    lines = ["FORMAT full", f"PLAYERS {game.seats}"]
    return _body(lines + [f"{name.upper()} {value:d}" for name, value in rules.items()])


def sample_settings(game: Bomberman) -> bytes:
    rules = game.rules
    return _body(
        [
            f"NB_BOMBS {rules.bombs}",
            f"BOMB_DURATION {1 + rules.delayed_moves + rules.fuse}",
            f"BOMB_RADIUS {rules.radius - 1}",
        ]
    )


def sample_turn(view: Bomberman) -> bytes:
    board = bytearray(_body(view.rows()).translate(_TO_SAMPLE))
    for bomb in view.bombs():
        if bomb.turns <= view.rules.fuse:
            at = bomb.y * (view.width + 1) + bomb.x
            board[at] = board[at] + _ON_A_BOMB if board[at] in b"1234" else ord("o")
    return b"%d %d\n" % (view.width, view.height) + board


class SampleBodies:
    """The frames of a game in the sample format."""

    def __init__(self, game: Bomberman) -> None:
        self._game = game

    def settings(self) -> bytes:
        return sample_settings(self._game)

    def view(self, seat: int) -> bytes:
        return sample_turn(self._game.view(seat))


def _body(lines: list[str] | tuple[str, ...]) -> bytes:
    return ("\n".join(lines) + "\n").encode()


class TurnReader:
    """A bot's side of either format: turns each `turn` body into a game to play on.

    It raises ValueError for a body that is not Bomberman's. The sample format shows no fuses, so
    they are counted here, and `read` must be given every turn.
    """

    def __init__(self, settings: bytes) -> None:
        lines = (line.split() for line in settings.decode().splitlines())
        values = {words[0].lower(): words[1] for words in lines if len(words) > 1}
        self.full_format = values.get("format") == "full"
        self.rules = _full_rules(values) if self.full_format else _sample_rules(values)
        self._previous: Bomberman | None = None

    def read(self, body: bytes) -> Bomberman:
        try:
            if self.full_format:
                return bomberman_read_full_turn(self.rules, body)
            self._previous = bomberman_read_sample_turn(self.rules, body, self._previous)
            return self._previous
        except (ValueError, IndexError) as error:
            raise ValueError(f"not a Bomberman turn: {error}") from None


def _full_rules(values: dict[str, str]) -> Rules:
    # A later version may send more rules than these.
    fields = {name: values[name] for name in Rules.__struct_fields__ if name in values}
    return msgspec.convert(fields, Rules, strict=False)


def _sample_rules(values: dict[str, str]) -> Rules:
    if not {"nb_bombs", "bomb_duration", "bomb_radius"} <= values.keys():
        raise ValueError("these are not the settings of a Bomberman game")
    fields = msgspec.structs.asdict(SAMPLE_RULES) | {
        "bombs": int(values["nb_bombs"]),
        "fuse": int(values["bomb_duration"]) - 1,
        "radius": int(values["bomb_radius"]) + 1,
    }
    return msgspec.convert(fields, Rules)

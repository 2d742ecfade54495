"""What is fit to publish of a game. Every export, and the page that a visitor gets, asks here.

Anyone may know the moves, the result, and that a bot failed. A bot's stderr, its scores, the
wording of its fault and the illegal answer that put it out are for its owner alone. The host's
paths are for nobody.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import asdict, replace

from bomber.errors import InputError
from bomber.match.game import Game
from bomber.match.journal import seat_label
from bomber.match.result import PlayerResult, Result
from bomber.replay.host_paths import command_without_paths, without_paths, word_without_paths
from bomber.replay.notes import label_of, line_of, status_in, status_note
from bomber.replay.reader import read_records
from bomber.replay.records import End, Event, Header, Note, Turn
from bomber.system.programs import Program
from bomber.text import unused_name

EVERY_SEAT = range(1 << 32)  # with 0, which is the engine

_WITHHELD_ACTION = "(left out)"
_SEAT_OF_LINE = re.compile(r"\[?seat (\d+) ")


def public_names(names: Sequence[str]) -> dict[str, str]:
    """A public name for each, all different. An unnamed bot is called by its command."""
    shown = {name: command_without_paths(name) for name in names}
    taken = {name for name, short in shown.items() if name == short}
    for name, short in shown.items():
        if name != short:
            shown[name] = unused_name(short, taken)
            taken.add(shown[name])
    return shown


def public_game(game: Game) -> Game:
    """The same game, which no longer says where its files are."""
    if program := game.program:
        game = game.with_program(Program(tuple(map(word_without_paths, program.command))))
    texts = {
        field: word_without_paths(value)
        for field, value in asdict(game).items()  # type: ignore[arg-type]
        if isinstance(value, str)
    }
    return replace(game, **texts)  # type: ignore[type-var]


def public_result(result: Result, seats: Container[int], names: Mapping[str, str]) -> Result:
    """As the owner of `seats` may know it. `names` are from `public_names`."""

    def public(player: PlayerResult) -> PlayerResult:
        fault = without_paths(player.fault) if player.fault and player.seat in seats else None
        return replace(player, name=_public_name(player.name, names), fault=fault)

    return replace(result, players=tuple(map(public, result.players)))


def own_log_lines(
    lines: Iterable[str], players: Mapping[int, str], names: Mapping[str, str]
) -> Iterator[str]:
    """The lines of a game's log that are about `players`, who are given by seat."""
    for line in lines:
        if (label := _SEAT_OF_LINE.match(line)) and (seat := int(label[1])) in players:
            name = players[seat]
            old, new = seat_label(seat, name), seat_label(seat, _public_name(name, names))
            yield _public_line(line, old, new)


def illegal_answers(path: Path) -> dict[int, int]:
    """The turn of the last answer of each seat that was put out for an illegal one.

    Such an answer is often a debug print. Only the end of a replay tells which it was.
    """
    last_turns: dict[int, int] = {}
    with suppress(InputError):  # whoever reads the replay next reports that
        for _, event in read_records(path)[1] if path.is_file() else ():  # a pipe is read once
            if isinstance(event, Turn):
                answers = zip(event.seats, event.actions, strict=False)
                last_turns.update((seat, event.turn) for seat, action in answers if action)
            elif isinstance(event, End):
                out = {each.seat for each in event.result.players if each.status == "illegal"}
                return {seat: turn for seat, turn in last_turns.items() if seat in out}
    return {}


class Redaction:
    """One game's records, as the owner of `seats` may keep them. They still make a true replay.

    `seats` count from 1. `names` are the public names of the whole run, if the game is of one.
    `illegal` is from `illegal_answers`.
    """

    def __init__(
        self,
        header: Header,
        seats: Container[int] = (),
        names: Mapping[str, str] | None = None,
        illegal: Mapping[int, int] | None = None,
    ) -> None:
        self._whole, self._seats = header, seats
        self._names = names or public_names(header.players)
        players = tuple(_public_name(name, self._names) for name in header.players)
        self.header = replace(header, game=public_game(header.game), players=players)
        self._withheld = {
            (seat, turn) for seat, turn in (illegal or {}).items() if seat not in seats
        }

    def events(self, events: Iterable[Event]) -> Iterator[Event]:
        return filter(None, map(self.event, events))

    def event(self, event: Event) -> Event | None:
        if isinstance(event, Turn):
            return self._turn(event)
        if isinstance(event, Note):
            return self._note(event)
        if isinstance(event, End):
            return End(public_result(event.result, self._seats, self._names))
        return event

    def _note(self, note: Note) -> Note | None:
        if note.seat in self._seats:
            old, new = label_of(note.seat, self._whole), label_of(note.seat, self.header)
            return Note(note.seat, _public_line(note.text, old, new))
        status = status_in(line_of(note, self._whole))
        return status_note(note.seat, status, self.header) if status else None

    def _turn(self, turn: Turn) -> Turn:
        if turn.scores:
            scores = zip(turn.seats, turn.scores, strict=False)
            turn = replace(turn, scores=[s if seat in self._seats else None for seat, s in scores])
        if self._withheld:
            actions = [
                _WITHHELD_ACTION if action and (seat, turn.turn) in self._withheld else action
                for seat, action in zip(turn.seats, turn.actions, strict=False)
            ]
            turn = replace(turn, actions=actions)
        return turn


def _public_line(line: str, label: str, public_label: str) -> str:
    # A label holds only the end of a long name, in which a path cannot be recognised.
    return without_paths(line.replace(label, public_label, 1))


def _public_name(name: str, names: Mapping[str, str]) -> str:
    return names.get(name) or command_without_paths(name)

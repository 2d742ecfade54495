"""What is fit to publish of a game. Every export, and the page that a visitor gets, asks here.

Anyone may know the moves, the result, and that a bot failed. A bot's stderr, its facts, its scores,
the wording of its fault and its illegal answers are for its owner alone. The host's paths are for
nobody.
"""

import re
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from bomber.match.game import Game
from bomber.match.journal import seat_label
from bomber.match.result import PlayerResult, Result, Status
from bomber.replay.host_paths import command_without_paths, without_paths, word_without_paths
from bomber.replay.notes import label_of, line_of, status_in, status_note
from bomber.replay.records import End, Event, Header, Note, Turn
from bomber.replay.replayer import Replayer, make_replayer
from bomber.system.programs import Program
from bomber.text import unused_name

EVERY_SEAT = range(1 << 32)  # with 0, which is the engine
WITHHELD_ACTION = "(left out)"

_FOLDERS = re.compile(r"[^=]*[\\/]")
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
        # A league's copy has relative paths in the place of absolute ones, with the same folders.
        words = (_FOLDERS.sub("", word_without_paths(word)) for word in program.command)
        game = game.with_program(Program(tuple(words)))
    texts = {
        field: word_without_paths(value)
        for field, value in asdict(game).items()  # type: ignore[arg-type]
        if isinstance(value, str)
    }
    return replace(game, **texts)  # type: ignore[type-var]


def public_result(
    result: Result, seats: Container[int], names: Mapping[str, str], folder: Path | None = None
) -> Result:
    """The result as the owner of `seats` may know it. `names` are from `public_names`."""

    def public(player: PlayerResult) -> PlayerResult:
        is_own = player.seat in seats
        fault = without_paths(player.fault, folder) if player.fault and is_own else None
        facts = {
            name: without_paths(value, folder) if isinstance(value, str) else value
            for name, value in player.facts.items()
            if is_own
        }
        return replace(player, name=_public_name(player.name, names), fault=fault, facts=facts)

    # The game's facts may tell what no seat was shown, so they go with the engine's log.
    facts = result.facts if 0 in seats else {}
    return replace(result, players=tuple(map(public, result.players)), facts=facts)


def own_log_lines(
    lines: Iterable[str], players: Mapping[int, str], names: Mapping[str, str], folder: Path
) -> Iterator[str]:
    """The lines of a game's log that are about `players`, who are given by seat."""
    for line in lines:
        if (label := _SEAT_OF_LINE.match(line)) and (seat := int(label[1])) in players:
            name = players[seat]
            old, new = seat_label(seat, name), seat_label(seat, _public_name(name, names))
            yield _public_line(line, old, new, folder)


class Redaction:
    """One game's records, as the owner of `seats` may keep them. They still make a true replay.

    `seats` count from 1. `names` are the public names of the whole run, if the game is of one.
    `folder` holds the replay. `replayer` must follow each record before the record is given here.
    """

    def __init__(
        self,
        header: Header,
        replayer: Replayer,
        seats: Container[int] = (),
        names: Mapping[str, str] | None = None,
        folder: Path | None = None,
    ) -> None:
        self._whole, self.replayer, self._seats, self._folder = header, replayer, seats, folder
        self._names = names or public_names(header.players)
        players = tuple(_public_name(name, self._names) for name in header.players)
        self.header = replace(header, game=public_game(header.game), players=players)

    def events(self, events: Iterable[Event]) -> Iterator[Event]:
        public = filter(None, map(self.event, events))
        return self._awaiting_verdicts(public) if self.replayer.put_out is None else public

    def event(self, event: Event) -> Event | None:
        if isinstance(event, Turn):
            return self._turn(event)
        if isinstance(event, Note):
            return self._note(event)
        if isinstance(event, End):
            return End(public_result(event.result, self._seats, self._names, self._folder))
        return event

    def refused_in(self, event: Event) -> list[int]:
        """The seats whose last answer `event` shows to be illegal, after that was passed on."""
        if self.replayer.put_out is not None:
            return []
        refused = (seat for seat, status in self._statuses_in(event) if status == "illegal")
        return [seat for seat in refused if seat not in self._seats]

    def _awaiting_verdicts(self, events: Iterable[Event]) -> Iterator[Event]:
        """Withhold the illegal answers of a game whose referee is a program.

        Such a referee refuses an answer only after its turn is recorded. So a seat's latest turn
        is held back until that seat acts again or goes out.
        """
        held: deque[Event] = deque()
        released = 0
        latest: dict[int, int] = {}  # the place in the replay of each seat's latest turn
        for place, event in enumerate(events):
            held.append(event)
            if isinstance(event, Turn):
                latest.update(dict.fromkeys(event.seats, place))
            for seat, status in self._statuses_in(event):
                if (last := latest.pop(seat, None)) is not None and status == "illegal":
                    turn = held[last - released]
                    assert isinstance(turn, Turn)
                    held[last - released] = self._withholding(turn, [seat])
            while held and released not in latest.values():
                released += 1
                yield held.popleft()
        yield from held

    def _statuses_in(self, event: Event) -> list[tuple[int, Status]]:
        if isinstance(event, End):
            return [(player.seat, player.status) for player in event.result.players]
        if isinstance(event, Note) and (status := status_in(line_of(event, self.header))):
            return [(event.seat, status)]
        return []

    def _note(self, note: Note) -> Note | None:
        if note.seat in self._seats:
            old, new = label_of(note.seat, self._whole), label_of(note.seat, self.header)
            return Note(note.seat, _public_line(note.text, old, new, self._folder))
        status = status_in(line_of(note, self._whole))
        return status_note(note.seat, status, self.header) if status else None

    def _turn(self, turn: Turn) -> Turn:
        if turn.scores:
            scores = zip(turn.seats, turn.scores, strict=False)
            turn = replace(turn, scores=[s if seat in self._seats else None for seat, s in scores])
        if turn.retries:
            own = [each for each in turn.retries if each.seat in self._seats]
            turn = replace(turn, retries=own or None)
        if put_out := self.replayer.put_out:
            turn = self._withholding(turn, [seat + 1 for seat in put_out])
        return turn

    def _withholding(self, turn: Turn, out: Container[int]) -> Turn:
        """`turn` without the answers of the seats that went `out`, which are often debug prints."""
        actions = [
            WITHHELD_ACTION if action and seat in out and seat not in self._seats else action
            for seat, action in zip(turn.seats, turn.actions, strict=False)
        ]
        return replace(turn, actions=actions)


def public_replay(
    header: Header, events: Iterable[Event], seats: Container[int]
) -> tuple[Header, Iterator[Event]]:
    """A game's records, as the owner of `seats` may keep them."""
    redaction = Redaction(header, make_replayer(header), seats)

    def followed() -> Iterator[Event]:
        for event in events:
            redaction.replayer.take(event)
            yield event

    return redaction.header, redaction.events(followed())


def _public_line(line: str, label: str, public_label: str, folder: Path | None) -> str:
    # A label holds only the end of a long name, in which a path cannot be recognised.
    return without_paths(line.replace(label, public_label, 1), folder)


def _public_name(name: str, names: Mapping[str, str]) -> str:
    return names.get(name) or command_without_paths(name)

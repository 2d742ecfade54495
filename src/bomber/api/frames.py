"""A bot's end of a game in START/STOP frames, on stdin and stdout."""

import os
import re
import sys
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from bomber._core import FrameReader, encode_frame, excerpt, winner_in
from bomber.errors import BomberError, ProtocolError
from bomber.games.registry import frame_clients
from bomber.match.function_call import IN_A_PROGRAM, Call, current_call
from bomber.match.sizes import FRAME_BYTES, MOST_SEATS
from bomber.system.stdout import call_quietly, send

if TYPE_CHECKING:
    from bomber import BombermanObservation, GameObservation, U3tObservation

BotFunction = Callable[[Any], Any]  # from a game's observation to its move
Chooser = Callable[[Any, int, int], str | None]  # as a built-in bot's `choose`


class Client(ABC):
    """How a Python function plays one game."""

    @abstractmethod
    def recognises(self, settings: bytes) -> bool:
        """Whether this is the body of its game's `settings` frame."""

    @abstractmethod
    def answerer(self, bot: BotFunction, settings: bytes, seat: int) -> Callable[[bytes], str]:
        """A function from the body of a turn to the body of its action."""

    @abstractmethod
    def chooser(self, bot: BotFunction, seat: int) -> Chooser:
        """`bot`, made to play in the host's own process, as a built-in bot does."""

    @abstractmethod
    def builtin(
        self, name: str, seed: int, limits: Callable[[int], tuple[int, int]]
    ) -> BotFunction:
        """A built-in bot. `limits` gives its time and nodes, from the time that the wire allows."""

    def connect(
        self, bot: BotFunction, address: str, name: str | None, token: str | None
    ) -> str | None:
        """Play on a server, for a game with a wire that connects. Returns how the game ended."""
        raise NotImplementedError


def play_frames(
    bot: Callable[["BombermanObservation"], str | int | tuple[str | int | None, int, int] | None]
    | Callable[["U3tObservation"], str | int]
    | Callable[["GameObservation"], object],
    *,
    before_game: Callable[[], object] | None = None,
) -> int | None:
    """Play one game under a dispatcher. The settings say which game, and so what `bot` is given.

    It returns the number on the WINNER line, or None if the input ends without one. Under
    `--reuse` it plays until the input ends. `before_game` is called at the start of each game.
    """

    def bot_for(client: Client) -> BotFunction:
        if before_game:
            call_quietly(before_game)
        return bot

    return answer_frames(bot_for)


def answer_frames(bot_for: Callable[[Client], BotFunction]) -> int | None:
    most = MOST_SEATS
    seat, answer, winner, may_stay = None, None, None, bool(os.environ.get("BOMBER_REUSE"))
    for label, body in _frames():
        kind, _, turn = label.partition(b" ")
        if kind == b"player":
            if body.strip() not in [b"%d" % number for number in range(1, most + 1)]:
                raise BomberError(f"expected a seat from 1 to {most}, not {excerpt(body)}")
            seat, answer, winner = int(body) - 1, None, None
            if may_stay:
                send(encode_frame(b"ready", b""))
        elif kind == b"settings" and seat is not None:
            with readable():
                client = _client_for(body)
            bot = bot_for(client)
            with readable():
                answer = client.answerer(bot, body, seat)
        elif kind != b"turn" or answer is None:
            raise BomberError(f"expected `player`, `settings`, then `turn`, not {excerpt(label)}")
        elif (winner := winner_in(body)) is None:
            label = b"action %b" % turn if turn else b"action"
            if IN_A_PROGRAM.has_retries:
                retry = re.search(rb"^RETRY (.*)\n(LEGAL.*\n)?\Z", body, re.MULTILINE)
                why = retry[1].decode(errors="replace") if retry else None
                current_call.set(Call(None, True, why))
            send(encode_frame(label, answer(body).encode()))
        elif not may_stay:
            break
    return winner


def _client_for(settings: bytes) -> Client:
    clients: Iterator[Client] = frame_clients()
    for client in clients:
        if client.recognises(settings):
            return client
    raise ValueError("these are not the settings of a built-in game, and do not start with PLAYERS")


def _frames() -> Iterator[tuple[bytes, bytes]]:
    frames: deque[tuple[bytes, bytes]] = deque()
    reader = FrameReader(lambda *frame: frames.append(frame), lambda _: None, FRAME_BYTES)
    while True:
        data = os.read(sys.stdin.fileno(), 1 << 16)
        with readable():
            reader.feed(data)
        while frames:
            yield frames.popleft()
        if not data:
            return


class readable:  # a class, since @contextmanager would cost as much as reading a turn
    """Blames the dispatcher for an error in reading its frames."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error and isinstance(error, (ValueError, OverflowError, ProtocolError)):
            raise BomberError(f"cannot read what the dispatcher sent: {error}") from None

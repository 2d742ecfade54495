"""One game as the page reads it: any turn on demand, also while the game goes on."""

from collections.abc import Callable, Container, Iterable, Mapping
from itertools import count, repeat
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from bomber.errors import InputError
from bomber.games.registry import game_part
from bomber.match.pictures import parse_picture
from bomber.match.result import Result
from bomber.replay.notes import line_of, status_in
from bomber.replay.playback import MismatchError, Playback
from bomber.replay.records import End, Event, Header, Note, Statement, Turn
from bomber.replay.redaction import WITHHELD_ACTION, Redaction
from bomber.replay.replayer import Replayer, make_replayer
from bomber.web.marks import Marks
from bomber.web.messages import About, Act, Ending, Frame, Mark, Said, Snapshot, ending_of
from bomber.web.scenes import CHUNK_TURNS, Sight

SIZE_LIMIT = 512 << 20  # of a replay's turns and notes, as they are kept
TEXT_LIMIT = 64 << 10  # characters that are shown of a frame, an action or a note

_revisions = count()


class _Step(msgspec.Struct, array_like=True, gc=False):
    acts: list[Act]
    notes: list[Said]
    views: list[str]
    picture: str
    scores: dict[int, float] = {}


_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(_Step).decode


class Recording:
    """The turns of one game. One thread may add to them while others read.

    While a `guarded` game goes on, all that some seat cannot know is held back.
    `seat` is that of a person who plays in it, from 0; the spectators' picture is then held too.
    """

    def __init__(
        self,
        header: Header,
        replayer: Replayer,
        *,
        live: bool = False,
        guarded: bool = False,
        seat: int | None = None,
        shows_seed: bool = True,
    ) -> None:
        self.header = header
        self.result: Result | None = None
        self.size = 0
        # A person's text and scene, by turn.
        self.own_views: Callable[[int], tuple[str, str]] | None = None
        self._live = live
        self._shows_seed = shows_seed and not live
        self._is_abandoned = False
        self._seat = seat
        self._replayer = replayer
        self._scenes = game_part(header.game, "scenes", replayer)
        self.rules = self._scenes.rules if self._scenes else None
        self._guarded = guarded and (not self._scenes or self._scenes.has_secrets)
        self._secret_turns = self._scenes.secret_turns if self._scenes else None
        self._revision = next(_revisions)
        # Packed, since a server has hundreds of games.
        self._steps = [_pack(_Step([], [], self._views(), replayer.picture))]
        self._notes: list[Said] = []
        self._has_notes = False
        self._marks = Marks()
        # By seat. The note of a fault may come turns after it, once the bot's process has ended.
        self._acted_in: dict[int, int] = {}
        self._out_in: dict[int, int] = {}
        self._late_notes: dict[int, list[Said]] = {}  # by turn

    @property
    def turns(self) -> int:
        return len(self._steps) - 1

    @property
    def secret(self) -> bool:
        return self._guarded and not self.result

    @property
    def ending(self) -> Ending | None:
        return ending_of(self.result) if self.result else None

    def follow(self, event: Event) -> None:
        """Take the replayer through `event`, and add it."""
        self._replayer.take(event)
        self.add(event)

    def add(self, event: Event) -> None:
        """Record `event`. The replayer must be in the state after it."""
        if isinstance(event, Turn):
            self._add_turn(event)
        elif isinstance(event, Note):
            self._add_note(event)
        elif isinstance(event, Statement):
            self.amend()
        elif isinstance(event, End):
            self.amend()
            self.result = event.result

    def amend(self, acts: Iterable[Act] = ()) -> None:
        """Add `acts` to the latest turn, with the notes and the picture that have come since."""
        last, self.size = _unpack(self._steps[-1]), self.size - len(self._steps[-1])
        by_seat = {act.seat: act for act in (*last.acts, *acts)}
        notes = last.notes + self._take_notes(self.turns)
        self._steps[-1] = _pack(
            _Step([*by_seat.values()], notes, last.views, self._replayer.picture, last.scores)
        )
        self.size += len(self._steps[-1])

    def abandon(self) -> None:
        """Stop showing the game as live: its host has exited before the end."""
        self._is_abandoned = True

    @property
    def is_live(self) -> bool:
        return self._live and not self.result and not self._is_abandoned

    def marks(self) -> list[Mark]:
        is_partial = not self.result and (self._guarded or self._seat is not None)
        hides_killers = is_partial and self._secret_turns is None
        return self._marks.shown(reasons=not self.secret, killers=not hides_killers)

    def about(self) -> About:
        header, result, turns = self.header, self.result, self.turns
        game = header.game
        moves = []
        if self._scenes and self._scenes.lists_moves:
            moves = [_unpack(step).acts[0].action for step in self._steps[1 : turns + 1]]
        return About(
            game=game.name,
            title=game.title,
            players=header.players,
            turns=turns,
            pace_ms=game.pace_ms,
            seat_move_ms=[header.clock_of(seat).move_ms for seat in range(len(header.players))],
            rules=self.rules,
            moves=moves,
            marks=self.marks(),
            ending=self.ending if result else None,
            live=self.is_live,
            was_live=self._live,
            secret=self.secret,
            public_turns=self._public_turns(turns, self._sight()),
            has_notes=self._has_notes and (self._seat is not None or not self._live),
            seed=str(header.seed) if self._shows_seed else None,
            revision=f"{self._revision}{'.' if result else ''}",
        )

    def snapshot(self) -> Snapshot:
        about = self.about()
        return Snapshot(about, self.frame(about.turns))

    def chunk(self, number: int) -> list[Frame]:
        first = number * CHUNK_TURNS
        if first > self.turns:
            raise LookupError(f"the game has {self.turns} turns")
        return self._frames(first, min(first + CHUNK_TURNS - 1, self.turns))

    def frame(self, turn: int) -> Frame:
        return self._frames(turn, turn)[0]

    def state(self, turn: int) -> Any:
        """The state after `turn`, as the game's scenes keep it, without what is still secret."""
        if not self._scenes or turn > self.turns:
            raise LookupError(f"there is no state at turn {turn}")
        return next(
            self._scenes.states(turn, _actions_between(self._chunk_steps(turn)), self._sight())
        )

    @property
    def has_evaluations(self) -> bool:
        return bool(self._scenes and self._scenes.evaluate)

    def evaluation(self, turn: int) -> object:
        if not self._scenes or not self._scenes.evaluate:
            raise LookupError("this game has no analysis")
        return self._scenes.evaluate(self.state(turn))

    def _add_note(self, note: Note) -> None:
        line, seat = line_of(note, self.header), note.seat
        said = Said(seat, _cut(line.text), line.is_remark)
        self._has_notes = True
        self.size += len(note.text) + 100
        # A referee that is a program refuses an answer only after its turn is recorded.
        is_refusal = self._replayer.put_out is None and status_in(line) == "illegal"
        if is_refusal and seat in self._acted_in:
            self._out_in[seat] = self._acted_in[seat]
        turn = self._out_in.get(seat)
        self._marks.add_line(seat, line, self.turns if turn is None else turn, turn is not None)
        (self._notes if turn is None else self._late_notes.setdefault(turn, [])).append(said)

    def _add_turn(self, turn: Turn) -> None:
        shown = _cut(turn.state) if isinstance(turn.state, str) else None
        acts = [
            Act(seat, think_us, action and _cut(action), shown)
            for seat, action, think_us in zip(turn.seats, turn.actions, turn.think_us, strict=True)
        ]
        self._acted_in.update((act.seat, turn.turn) for act in acts if act.action or act.think_us)
        for seat in self._replayer.put_out or ():
            self._out_in.setdefault(seat + 1, turn.turn)
        given = zip(turn.seats, turn.scores or (), strict=False)
        scores = {seat: score for seat, score in given if score is not None}
        if turn.turn <= self.turns:  # a referee that is a program gives a record for each seat
            self.amend(acts)
            return
        notes = self._take_notes(turn.turn)
        deaths = self._scenes.note_turn() if self._scenes else []
        self._steps.append(_pack(_Step(acts, notes, self._views(), self._replayer.picture, scores)))
        self.size += len(self._steps[-1])
        for death in deaths:
            self._marks.add_death(death, turn.turn)

    def _take_notes(self, turn: int) -> list[Said]:
        """Give `turn` the notes and marks that have no turn yet, and return the notes."""
        notes, self._notes = self._notes, []
        self._marks.place(turn)
        return notes

    def _frames(self, first: int, last: int) -> list[Frame]:
        """The frames of the turns `first` to `last`, which must lie in one chunk."""
        sight, steps = self._sight(), self._chunk_steps(last)
        scenes: Iterable[object] = repeat(None)
        if self._scenes:
            scenes = self._scenes.draw(
                self._scenes.states(first, _actions_between(steps), sight), sight
            )
        frames, public = [], self._public_turns(self.turns, sight)
        for turn, step, scene in zip(count(first), steps[first % CHUNK_TURNS :], scenes):
            step.notes += self._late_notes.get(turn, ())
            is_secret = sight.guarded and not sight.over
            if is_secret:
                step = self._guarded_step(step, turn, turn > public)
            picture = parse_picture(step.picture)
            if is_secret and sight.seat is None:  # a label may name an action
                picture = [shape for shape in picture if shape[0] != "LABEL"]
            acts, notes, views, scores = step.acts, step.notes, step.views, step.scores
            frames.append(Frame(turn, acts, notes, scene, views, picture, scores, turn > public))
        return frames

    def _guarded_step(self, step: _Step, turn: int, hides_actions: bool) -> _Step:
        """What may be known of a turn while the game goes on."""
        acts = step.acts
        if hides_actions:
            own = {act.seat: act.action for act in acts if act.seat - 1 == self._seat}
            acts = [Act(act.seat, act.think_us, own.get(act.seat), None) for act in acts]
        if self.own_views:
            text, picture = self.own_views(turn)
            return _Step(acts, [], [text], picture)
        return _Step(acts, [], [], step.picture if self._seat is None else "")

    def _public_turns(self, turns: int, sight: Sight) -> int:
        if not sight.guarded or sight.over:
            return turns
        return 0 if self._secret_turns is None else max(0, turns - self._secret_turns)

    def _chunk_steps(self, last: int) -> list[_Step]:
        return [_unpack(step) for step in self._steps[last - last % CHUNK_TURNS : last + 1]]

    def _sight(self) -> Sight:
        return Sight(self._seat, self._guarded, bool(self.result))

    def _views(self) -> list[str]:
        return [] if self._scenes else [_cut(view) for view in self._replayer.views()]


class PublicRecording(Recording):
    """A recording of a game in play that takes in only what is fit to publish."""

    def __init__(self, header: Header, *, guarded: bool, seat: int | None = None) -> None:
        replayer = make_replayer(header)
        self._redaction = Redaction(header, replayer, () if seat is None else (seat + 1,))
        super().__init__(self._redaction.header, replayer, live=True, guarded=guarded, seat=seat)

    def follow(self, event: Event) -> None:
        self._replayer.take(event)
        if public := self._redaction.event(event):
            for seat in self._redaction.refused_in(public):
                self._withhold_latest_action(seat)
            self.add(public)

    def _withhold_latest_action(self, seat: int) -> None:
        for turn in range(self.turns, 0, -1):
            step = _unpack(self._steps[turn])
            for place, act in enumerate(step.acts):
                if act.seat == seat:
                    step.acts[place] = replace(act, action=act.action and WITHHELD_ACTION)
                    self._steps[turn], self._revision = _pack(step), next(_revisions)
                    return


def live_recording(
    header: Header, *, is_public: bool, guarded: bool, seat: int | None = None
) -> Recording:
    if is_public:
        return PublicRecording(header, guarded=guarded, seat=seat)
    return Recording(header, make_replayer(header), live=True, guarded=guarded, seat=seat)


def _actions_between(steps: list[_Step]) -> list[list[str | None]]:
    """Each turn's actions, for the turns that follow the first step."""
    return [[act.action for act in step.acts] for step in steps[1:]]


def read_recording(
    path: Path,
    seats: Container[int] | None = None,
    names: Mapping[str, str] | None = None,
    *,
    guarded: bool = False,
) -> Recording:
    """Read a replay whole, or with `seats` as a `Redaction` gives it to their owner.

    With no seat of its own, a reader does not get the seed. InputError names a damaged line.
    """
    playback = Playback(path)
    header, events = playback.header, iter(playback)
    replayer, take = playback.replayer, Recording.add
    if seats is not None:
        redaction = Redaction(header, replayer, seats, names, path.parent)
        # A redaction may read ahead, so the recording follows the game with its own replayer.
        replayer, take = make_replayer(header), Recording.follow
        header, events = redaction.header, redaction.events(events)
    shows_seed = seats is None or any(seat + 1 in seats for seat in range(len(header.players)))
    recording = Recording(header, replayer, guarded=guarded, shows_seed=shows_seed)
    try:
        for event in events:
            take(recording, event)
            if recording.size > SIZE_LIMIT:
                raise InputError(f"{path}: more than the viewer's limit of {SIZE_LIMIT >> 20} MiB")
    except MismatchError as error:
        raise InputError(str(error)) from None
    recording.amend()  # in a replay that is cut off, the last notes have no turn yet
    return recording


def _cut(text: str) -> str:
    if len(text) <= TEXT_LIMIT:
        return text
    return f"{text[:TEXT_LIMIT]}\n... and {len(text) - TEXT_LIMIT:,} more characters"

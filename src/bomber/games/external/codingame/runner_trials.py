"""Finds out, before any game, whether a new-style referee works and what it does with a seed."""

from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from bomber.errors import GameError, InputError
from bomber.games.external.codingame.game import RunnerGame, SeedForm
from bomber.games.external.codingame.runner import OverdueError
from bomber.games.external.confined_copy import can_confine, confined_copy
from bomber.games.external.seed_trials import TRIAL_SEEDS
from bomber.match.audience import Audience
from bomber.match.run import run_match
from bomber.match.spec import BotSpec, MatchSpec

_SEED = 1234567
_TRIAL_MS = 30_000
_FAILED = f"a trial of at most {_TRIAL_MS // 1000} s, between bots that give no moves, failed"
_OTHER_STYLE = "if it writes lines such as ###Input, name it as referee:COMMAND"
_FORMS: tuple[SeedForm, ...] = "data", "flag", "none"


def accepted_form(game: RunnerGame, seats: int) -> SeedForm:
    """Tried confined, unless the runner then fails. No game can start without this trial."""
    if can_confine():
        with suppress(InputError):
            return _accepted_form(confined_copy(game), seats)
    return _accepted_form(game, seats)


def _accepted_form(game: RunnerGame, seats: int) -> SeedForm:
    failures: dict[str, str] = {}
    for form in _FORMS:
        try:
            _said_of_seed(replace(game, seed_as=form), seats)
        except GameError as error:
            failures.setdefault(str(error), f"with --seed-as {form}, {error}")
            if isinstance(error, OverdueError):  # it hangs, and would with any seed
                break
        else:
            return form
    raise InputError("\n".join([_FAILED, *failures.values(), _OTHER_STYLE]))


def echoes_seed(game: RunnerGame, seats: int) -> bool:
    """Whether the runner's log repeats the seed that it was given. True if nothing can tell."""
    for tried in [confined_copy(game), game] if can_confine() else [game]:
        with suppress(GameError):  # the games will show why
            said = _said_of_seed(tried, seats)
            return "seed" not in said or str(_SEED) in said
    return True


def echoes_wide_seed(game: RunnerGame, seats: int) -> bool:
    try:
        seed = TRIAL_SEEDS[0]
        return can_confine() and str(seed) in _said_of_seed(confined_copy(game), seats, seed)
    except GameError:
        return False


class _SettingsReader(Audience):
    settings = ""

    def on_statement(self, label: str, body: str) -> None:
        self.settings += body if label == "settings" else ""


@cache
def _said_of_seed(game: RunnerGame, seats: int, seed: int = _SEED) -> str:
    game = replace(game, game_ms=min(game.game_ms or _TRIAL_MS, _TRIAL_MS))
    bots = (BotSpec("", "codingame", ("false",)),) * seats
    reader = _SettingsReader()
    run_match(MatchSpec(game, bots, seed), audiences=[reader])
    return reader.settings

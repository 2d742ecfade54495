"""Finds out whether a bot that was let in can still play under other limits."""

from pathlib import Path

from msgspec.structs import replace

from bomber.match.run import Isolation, run_match
from bomber.match.spec import BotSpec, MatchSpec
from bomber.text import printable

_TURNS = 6
_SEEDS = 1, 2  # a fault must come in both games, or it may be chance


def why_unable_to_play(
    bot: BotSpec, spec: MatchSpec, private: frozenset[Path], counts_lateness: bool = False
) -> str | None:
    """The bot's fault in short games against itself. GameError means it could not be tried."""
    turns = 0 if spec.game.starts_bots else min(spec.max_turns or _TURNS, _TURNS)
    spec = replace(spec, bots=(bot,) * len(spec.bots), max_turns=turns)
    for seed in _SEEDS:
        result = run_match(replace(spec, seed=seed), isolation=Isolation(private, pin=False))
        # Unless its clock is new, one that answers and is late may only be on a busy machine.
        faults = [
            f"{player.status}: {player.fault}"
            for player in result.players
            if player.status != "ok"
            and (counts_lateness or not (player.status == "timeout" and player.moves))
        ]
        if not faults:
            return None
    return printable(faults[0])

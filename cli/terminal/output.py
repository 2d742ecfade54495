"""Results go to stdout, and everything else to stderr."""

import sys

import click
import msgspec

from bomber.match.result import Result
from bomber.text import printable


def log(line: str) -> None:
    click.echo(line, err=True)


def shows_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


def print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def describe(result: Result) -> str:
    """One line: who won, when and why, and who was at fault."""
    names = [f"seat {player.seat} ({printable(player.name)})" for player in result.players]
    best = [name for name, player in zip(names, result.players, strict=True) if player.rank == 1]
    verdict = "a draw"
    if len(names) == 1 and result.reason in ("scores", "forfeit"):  # It has nobody to beat.
        verdict = f"{names[0]} ends"
    elif result.winner:
        verdict = f"{' and '.join(best)} {'wins' if len(best) == 1 else 'win'}"
    parts = [f"{verdict} after {result.turns} turns ({result.reason})"]
    if any(player.score is not None for player in result.players):
        parts.append(f"scores {' '.join(str(player.score) for player in result.players)}")
    for name, player in zip(names, result.players, strict=True):
        if player.status != "ok":
            parts.append(f"{name}: {player.status}")
        elif player.missed:
            parts.append(f"{name}: missed {player.missed}")
    return "; ".join(parts)

"""The table of games: a row for each seat of each game, with its facts as columns."""

from collections.abc import Container, Iterator, Sequence

from bomber.contest.report.columns import Columns, Heading
from bomber.contest.stats.counts import outcomes_of
from bomber.contest.store.packing import OF_BOT, OF_GAME
from bomber.match.facts import RESERVED_NAMES

_OUTCOMES = "loss", "draw", "win"


def seat_heads(listed: Sequence[Heading]) -> list[str]:
    return [*RESERVED_NAMES, *(heading.name for heading in listed[1:])]


def seat_rows(
    columns: Columns, listed: Sequence[Heading], entrants: Container[int] | None
) -> Iterator[list[object]]:
    labels = [version.label for version in columns.roster.versions]
    of_game = [each.key.removeprefix(OF_GAME) for each in listed if each.source == "game"]
    of_bot = [each.key.removeprefix(OF_BOT) for each in listed if each.source == "bot"]
    for game in columns.store.games():
        fixture, result = game.fixture, game.result
        outcomes = outcomes_of(result) if result and not game.error else []
        for seat, entrant in enumerate(fixture.entrants):
            if entrants is not None and entrant not in entrants:
                continue
            row: list[object] = [fixture.number, fixture.round, fixture.seed, seat + 1]
            row += labels[entrant], _OUTCOMES[outcomes[seat]] if outcomes else "void"
            if result:
                player = result.players[seat]
                row += player.rank, player.score, player.status, result.turns
                row += *map(result.facts.get, of_game), *map(player.facts.get, of_bot)
            yield row + [None] * (len(RESERVED_NAMES) + len(of_game) + len(of_bot) - len(row))

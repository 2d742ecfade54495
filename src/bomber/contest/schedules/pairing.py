"""Who sits with whom in a round of a Swiss or knockout tournament."""

from collections.abc import Container, Sequence

Tablemates = tuple[int, ...]

_SEARCH_STEPS = 200_000


def swiss_tables(order: list[int], seats: int, met: Sequence[Container[int]]) -> list[Tablemates]:
    """Seat neighbours in `order` together, keeping apart those who have met."""
    seated = _without_rematches(order, seats, met) or _with_few_rematches(order, seats, met)
    return [tuple(seated[start : start + seats]) for start in range(0, len(seated), seats)]


def _without_rematches(
    order: list[int], seats: int, met: Sequence[Container[int]]
) -> list[int] | None:
    """A depth-first search that fills the seats one by one, and gives up when it takes long."""
    waiting, seated = list(order), list[int]()
    choices: list[int] = []  # where in `waiting` each of the seated was
    choice = 0
    for _ in range(_SEARCH_STEPS):
        if not waiting:
            return seated
        table = seated[len(seated) // seats * seats :]
        # A new table always starts with the best who waits.
        if choice >= (len(waiting) if table else 1):
            if not seated:
                break
            choice = choices.pop()
            waiting.insert(choice, seated.pop())
            choice += 1
        elif any(waiting[choice] in met[other] for other in table):
            choice += 1
        else:
            choices.append(choice)
            seated.append(waiting.pop(choice))
            choice = choice if len(seated) % seats else 0
    return None


def _with_few_rematches(order: list[int], seats: int, met: Sequence[Container[int]]) -> list[int]:
    waiting, seated = list(order), list[int]()
    while waiting:
        table = seated[len(seated) // seats * seats :]
        rematches = [sum(entrant in met[other] for other in table) for entrant in waiting]
        seated.append(waiting.pop(rematches.index(min(rematches))))
    return seated


def knockout_tables(seeds: list[int], seats: int) -> list[tuple[Tablemates, int]]:
    """The round's tables, each with how many go through from it. The other seeds have a bye.

    A round cuts the field down to a power of `seats`, so that the final is a full table.
    """
    target = 1
    while target * seats < len(seeds):
        target *= seats
    surplus = len(seeds) - target
    count = min(len(seeds) // seats, -(-surplus // (seats - 1)))
    surplus = min(surplus, count * (seats - 1))
    playing = seeds[len(seeds) - count * seats :]
    # Dealt back and forth, so that the best meets the worst.
    rows = [playing[row * count : (row + 1) * count][:: (-1) ** row] for row in range(seats)]
    return [
        (table, seats - (surplus + index) // count)
        for index, table in enumerate(zip(*rows, strict=True))
    ]

"""Proves the result of a game of u3t with the search."""

from functools import cached_property

from bomber._core import U3t, U3tSearch
from bomber.games.u3t.network import load_network
from bomber.games.u3t.u3tp import GRID_PLACES
from bomber.match.referee import Prover

_CLAIMS = {1: "X wins", -1: "O wins", 0: "a draw"}  # by the result for X. Replays hold these words
_RESULTS = {claim: result for result, claim in _CLAIMS.items()}
_FOR_MOVER = {"win": 1, "loss": -1, "draw": 0}
_MOST_OPEN_CELLS = 40  # with more, a search hardly ever finds a proof
_HASH_MB = 2
# A search with an empty table has needed up to 15 times a game's nodes, which are at most 100,000.
# The rest is for later releases, whose search differs. Never lower it, or the cells above, since
# stored games may then be refused.
_MOST_CONFIRMING_NODES = 20_000_000
_FIRST_CONFIRMING_NODES = 1000


class U3tProver(Prover):
    """Follows `position` as it changes."""

    def __init__(self, position: U3t, nodes: int) -> None:
        self._position, self._nodes = position, nodes

    def find(self) -> str | None:
        if _open_cells(self._position) > _MOST_OPEN_CELLS:
            return None
        return self._proved(self._search, self._nodes)

    def confirm(self, claim: str) -> None:
        if _open_cells(self._position) > _MOST_OPEN_CELLS:
            raise ValueError(f"it claims {claim!r} with more than {_MOST_OPEN_CELLS} cells open")
        search, spent, most = U3tSearch(load_network()), 0, _MOST_CONFIRMING_NODES
        while spent < most:
            # One long run would go on after a win, in search of the shortest.
            nodes = min(max(spent, _FIRST_CONFIRMING_NODES), most - spent)
            if (found := self._proved(search, nodes)) == claim:
                return
            if found:
                raise ValueError(f"the proved result is {found!r}, not {claim!r}")
            spent += nodes
        raise ValueError(f"it claims {claim!r}, but {most:,} nodes of search prove no result")

    @cached_property
    def _search(self) -> U3tSearch:
        """One for each game, so that no other game bears on when this one ends."""
        return U3tSearch(load_network(), _HASH_MB)

    def _proved(self, search: U3tSearch, nodes: int) -> str | None:
        proved = search.run(self._position, nodes=nodes).lines[0].proved
        return proved and _CLAIMS[_FOR_MOVER[proved] * (-1 if self._position.to_move else 1)]


def claimed_result(claim: str) -> int:
    """1 if X wins, -1 if O does, and 0 for a draw."""
    if claim not in _RESULTS:
        raise ValueError(f"{claim!r:.40} is not a result of u3t")
    return _RESULTS[claim]


def _open_cells(position: U3t) -> int:
    cells, boards = position.text(), position.boards()
    marks = zip(cells, GRID_PLACES, strict=False)
    return sum(mark == "." == boards[move // 9] for mark, move in marks)

"""Monte Carlo tree search (UCT), for any game in which one seat acts at a time and sees all.

A node is a position, and each round of the search adds one. The round plays on a new copy of the
game: down the tree, and then at random to the end. Chance is drawn anew in each round.
"""

import random
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from math import inf, log, sqrt
from time import perf_counter
from typing import Any, NamedTuple

from bomber.games.external.python.state import DISQUALIFIED, GameState

Key = int | str  # stands for a move, in any copy of the game

_EXPLORATION = 0.9  # for rewards from 0 to 1
_MOST_TURNS = 1000  # of a round; one that is cut off says nothing of who leads
_MOST_NODES = 500_000  # that the tree keeps


class Terms(NamedTuple):
    seats: int
    by_score: bool  # whether the size of a score counts, and not only who is ahead
    turns_left: int
    is_scored_at_limit: bool
    before_turn: Callable[[], None]


def key_of(move: object) -> Key:
    return move if isinstance(move, int) else str(move)


class _Edge:
    """A move from a node, with the rewards of the seat that makes it."""

    __slots__ = "has_chance", "nodes", "total", "visits"

    def __init__(self) -> None:
        self.visits, self.total = 0, 0.0
        self.has_chance = False
        self.nodes: dict[str, _Node] = {}  # that it has led to; by their views, if chance decides


_Node = dict[Key, _Edge]


class Search:
    def __init__(self, copy: Callable[[], GameState], chance: random.Random, terms: Terms) -> None:
        """`chance` is the generator that the copies draw from."""
        self._copy, self._chance, self._terms = copy, chance, terms
        self._choices = random.Random(chance.random())
        self._root: _Node = {}
        self._nodes = 0
        self._low, self._high = (inf, -inf) if terms.by_score else (0.0, 1.0)  # of the rewards

    def ranked_moves(self, nodes: int, seconds: float) -> list[Key]:
        """The moves that it has tried, the best first. A limit of 0 is none."""
        deadline = perf_counter() + (seconds or inf)
        for _ in range(nodes) if nodes else count():
            self._play_round()
            if perf_counter() > deadline:
                break
        root = self._root
        return sorted(root, key=lambda key: (root[key].visits, root[key].total), reverse=True)

    def _play_round(self) -> None:
        state, terms = self._copy(), self._terms
        turns = min(terms.turns_left, _MOST_TURNS)
        path: list[tuple[int, _Edge]] = []
        node: _Node | None = self._root
        while node is not None and len(path) < turns and (seat := _mover(state)) is not None:
            terms.before_turn()
            move, edge = self._select(node, _moves(state, seat))
            path.append((seat, edge))
            node = self._follow(state, seat, move, edge)
        self._play_out(state, turns - len(path))
        rewards = self._rewards(state, turns == terms.turns_left)
        for seat, edge in path if rewards else ():
            edge.visits += 1
            edge.total += rewards[seat]

    def _select(self, node: _Node, moves: Sequence[Any]) -> tuple[Any, _Edge]:
        edges = [node.get(key_of(move)) for move in moves]
        pairs = list(zip(moves, edges, strict=True))
        tried = [(move, edge) for move, edge in pairs if edge and edge.visits]
        if len(tried) < len(pairs):
            move = self._choices.choice(
                [move for move, edge in pairs if not (edge and edge.visits)]
            )
            return move, node.setdefault(key_of(move), _Edge())
        visits = sum(edge.visits for _, edge in tried)
        weight = _EXPLORATION * ((self._high - self._low) or 1) * sqrt(log(visits))
        return max(tried, key=lambda pair: _bound(pair[1], weight))

    def _follow(self, state: GameState, seat: int, move: Any, edge: _Edge) -> _Node | None:
        """Play the move. Returns the node that it leads to, or None where the tree ends."""
        before = None if edge.visits else self._chance.getstate()
        state.play({seat: move})
        if before:
            edge.has_chance = before != self._chance.getstate()
            return None
        view = state.view(seat) if edge.has_chance else ""
        if view not in edge.nodes and self._nodes < _MOST_NODES:
            self._nodes += 1
            edge.nodes[view] = {}
        return edge.nodes.get(view)

    def _play_out(self, state: GameState, turns: int) -> None:
        draw, before_turn, play = self._choices.random, self._terms.before_turn, state.play
        for _ in range(turns):
            if (seat := _mover(state)) is None:
                return
            before_turn()
            moves = _moves(state, seat)
            play({seat: moves[int(draw() * len(moves))]})

    def _rewards(self, state: GameState, is_at_limit: bool) -> list[float]:
        """By seat. Empty if there is nothing to go by yet."""
        terms, seats = self._terms, range(self._terms.seats)
        out = {seat for seat, _ in vars(state).get(DISQUALIFIED, ())}
        is_over = _mover(state) is None or (is_at_limit and terms.is_scored_at_limit)
        if out or not is_over:
            if self._low > self._high:
                return []
            others = self._high if out else (self._low + self._high) / 2
            return [self._low if seat in out else others for seat in seats]
        scores = list(map(float, state.scores()))
        if terms.by_score:
            self._low, self._high = min(self._low, *scores), max(self._high, *scores)
            return scores
        # The share of its rivals that each seat has beaten, in which a tie counts half.
        leads = (sum((own > other) - (own < other) for other in scores) for own in scores)
        return [0.5 + lead / (2 * (terms.seats - 1)) for lead in leads]


def _bound(edge: _Edge, weight: float) -> float:
    return edge.total / edge.visits + weight / sqrt(edge.visits)


def _mover(state: GameState) -> int | None:
    if DISQUALIFIED in state.__dict__:
        return None
    return next(iter(state.acting()), None)


def _moves(state: GameState, seat: int) -> Sequence[Any]:
    """A seat with no move passes."""
    moves: Iterable[Any] = state.legal_moves(seat)
    if type(moves) is not list:
        # A set's own order would differ from run to run.
        moves = sorted(moves, key=str) if isinstance(moves, set | frozenset) else list(moves)
    return moves or [None]

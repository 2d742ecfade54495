"""A seat's view of an OpenSpiel game has all that the seat may know, and no more."""

import random
import re

import pytest

from bomber.errors import InputError
from bomber.games.registry import find_game

pyspiel = pytest.importorskip("pyspiel")

from bomber.games.external.openspiel.views import view_of  # noqa: E402

# OpenSpiel's tensors are a second account of what a seat knows, but these ones are wrong.
TENSOR_LACKS = {"einstein_wurfelt_nicht": "the die", "repeated_leduc_poker": "a showdown"}
TENSOR_LEAKS = {"kriegspiel": "the count for the fifty-move rule"}


def view(state, seat):
    return view_of(state, state.get_game().get_type(), seat)


def legal(state):
    """The actions that are open to each of those who now act, chance included."""
    if state.is_simultaneous_node():
        return [state.legal_actions(seat) or [0] for seat in range(state.num_players())]
    return [state.legal_actions()]


def step(state, actions):
    if state.is_simultaneous_node():
        state.apply_actions(actions)
    else:
        state.apply_action(*actions)


def random_states(name, seed):
    rng, state = random.Random(seed), pyspiel.load_game(name).new_initial_state()
    while not state.is_terminal():
        if not state.is_chance_node():
            yield state
        step(state, [rng.choice(actions) for actions in legal(state)])


def after(name, *actions):
    state = pyspiel.load_game(name).new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def tensor(state, seat):
    kind = state.get_game().get_type()
    if kind.provides_observation_tensor:
        return state.observation_tensor(seat)
    return state.information_state_tensor(seat) if kind.provides_information_state_tensor else None


def twins(game, rng):
    """Two games that differ in one action or card: who chose it, and each later pair of states."""
    one = game.new_initial_state()
    for _ in range(rng.randrange(min(game.max_history_length(), 120))):
        if not one.is_terminal():
            step(one, [rng.choice(actions) for actions in legal(one)])
    if one.is_terminal():
        return
    other, chooser = one.clone(), one.current_player()
    for state in one, other:
        step(state, [rng.choice(actions) for actions in legal(state)])
    for _ in range(60 if one.is_chance_node() else 8):
        if one.is_terminal() or one.current_player() != other.current_player():
            return
        if not one.is_chance_node():
            yield chooser, one, other
        shared = [sorted({*a} & {*b}) for a, b in zip(legal(one), legal(other), strict=True)]
        if not all(shared):
            return
        actions = [rng.choice(each) for each in shared]
        step(one, actions)
        step(other, actions)


def view_faults(game, seed):
    name, seats = game.get_type().short_name, range(game.num_players())
    told, known = set(), set()  # the seats whose views, and whose tensors, have differed
    for chooser, one, other in twins(game, random.Random(seed)):
        is_joint = one.is_simultaneous_node()
        known |= {seat for seat in seats if tensor(one, seat) != tensor(other, seat)}
        for seat in seats if is_joint else [one.current_player()]:
            if seat == chooser or chooser == pyspiel.PlayerId.SIMULTANEOUS:
                continue
            if view(one, seat) != view(other, seat):
                told.add(seat)
                is_secret = seat not in known and tensor(one, seat) and name not in TENSOR_LACKS
                if is_secret and chooser == pyspiel.PlayerId.CHANCE:
                    yield f"{name}, seed {seed}: seat {seat} sees a secret"
            elif seat not in told and (
                one.legal_actions(seat) != other.legal_actions(seat)
                or (tensor(one, seat) != tensor(other, seat) and name not in TENSOR_LEAKS)
            ):
                yield f"{name}, seed {seed}: seat {seat} is not shown what it knows"


def playable_games():
    for kind in pyspiel.registered_games():
        # The uncontested game draws its own chances, and the other solves each deal at its end.
        if kind.default_loadable and kind.short_name != "bridge_uncontested_bidding":
            plain = {"use_double_dummy_result": False} if kind.short_name == "bridge" else {}
            if (game := pyspiel.load_game(kind.short_name, plain)).num_players() > 1:
                yield game


def test_views_differ_when_the_seat_can_tell_two_games_apart_and_only_then():
    faults = []
    for game in playable_games():
        kind = game.get_type()
        is_plain = (kind.information, kind.chance_mode) == (
            kind.Information.PERFECT_INFORMATION,
            kind.ChanceMode.DETERMINISTIC,
        )
        for seed in range(1 if is_plain else 8):
            faults += view_faults(game, seed)
    assert faults == []


@pytest.mark.parametrize(
    ("players", "actions", "cards"),
    [
        (2, [0, 3, 2, 0], ["0 ?", "? 3"]),  # a raise and a fold
        (2, [0, 3, 2, 0, 3, 3, 1, 4, 1, 1, 5, 1, 1, 3], ["1 4", "1 4"]),  # and then a showdown
        (3, [0, 3, 4, 2, 0, 1, 5, 1, 1], ["0 ? 4", "0 3 4", "0 ? 4"]),
    ],
)
def test_only_a_showdown_shows_a_rivals_card(players, actions, cards):
    state = after(f"repeated_leduc_poker(players={players})", *actions)
    shown = [re.search(r"Cards .*: \S+ (.*)", view(state, seat))[1] for seat in range(players)]
    assert shown == cards


def test_a_rivals_failed_tries_in_dark_hex_are_not_counted():
    assert view(after("dark_hex", 0, 4), 0) == view(after("dark_hex", 0, 0, 4), 0)


@pytest.mark.parametrize("name", ["dou_dizhu", "crazy_eights", "hanabi(players=3)"])
def test_a_seat_is_told_each_move_since_its_last(name):
    told, played = [], []
    for state in random_states(name, 1):
        if state.current_player() == 0:
            told += re.findall(r"(?m)^MOVE (\d+) (\d+) \S", view(state, 0))
            moves = state.full_history()
            played = [(str(each.player + 1), str(each.action)) for each in moves if each.player > 0]
    assert told == played != []


def test_a_rivals_draw_in_go_fish_is_hidden():
    # Seat 0 holds ranks 0 to 6 and seat 1 ranks 6 to 12. Seat 0 asks for rank 0, and must draw.
    start = *range(7), *range(6, 13), 13
    assert view(after("go_fish", *start, 3), 1) == view(after("go_fish", *start, 4), 1)


def test_the_die_is_shown():
    for roll in range(6):
        assert view(after("einstein_wurfelt_nicht", 0, 0, roll), 0).endswith(f"\nDIE {roll + 1}")


def test_trumps_are_shown_once_they_are_named():
    named = []
    for state in random_states("euchre", 0):
        names = [state.action_to_string(each.player, each.action) for each in state.full_history()]
        named = [name for name in names if name in ("Clubs", "Diamonds", "Hearts", "Spades")]
        assert re.findall(r"TRUMP (\w+)", view(state, 2)) == named
    assert named


@pytest.mark.parametrize(("name", "pieces"), [("rbc", "[a-z] [A-Z]"), ("phantom_go", "X O")])
def test_a_seat_learns_of_its_captures(name, pieces):
    for state, _ in zip(random_states(name, 0), range(250), strict=False):
        board = str(state).split()[0] if name == "rbc" else str(state).split("ABCDEFGHJ")[0]
        board = board[board.find("\n") + 1 :]
        counts = [str(len(re.findall(piece, board))) for piece in pieces.split()]
        assert view(state, 0).split()[-3:] == ["PIECES", *counts]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (
            "repeated_poker(max_num_hands=2,reset_stacks=True,rotate_dealer=True,"
            "universal_poker_game_string=universal_poker())",
            "lacks the cards on the table",
        ),
        ("negotiation(enable_proposals=False)", "shows the proposals"),
        ("misere(game=zerosum(game=go_fish()))", "view of go_fish needs a correction"),
    ],
    ids=range(3),
)
def test_a_game_without_a_right_view_is_refused(name, reason):
    with pytest.raises(InputError, match=reason):
        find_game(f"openspiel:{name}")

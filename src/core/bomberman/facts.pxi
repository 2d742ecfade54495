# A state as plain facts for Python, and a playable state from such facts. All are checked here.

from collections import namedtuple

from libc.stdlib cimport qsort

BombermanPlayer = namedtuple(
    "BombermanPlayer",
    "alive x y last_x last_y bombs max_bombs radius kick pending",
    module=__name__,
)
BombermanBomb = namedtuple("BombermanBomb", "x y turns radius owner sliding", module=__name__)
BombermanFlame = namedtuple("BombermanFlame", "x y turns rock", module=__name__)
BombermanRefill = namedtuple("BombermanRefill", "seat turns", module=__name__)

cdef object bm_new_fact = tuple.__new__  # skips the Python code in a named tuple's constructor


cdef object bm_player_fact(const BmState* state, int seat):
    cdef const BmPlayer* player = &state.players[seat]
    cdef int height = state.height, unseen = player.at == BM_NOWHERE
    return bm_new_fact(BombermanPlayer, (
        <bint>(state.alive >> seat & 1),
        player.at // height - unseen, player.at % height - unseen,
        player.last // height - unseen, player.last % height - unseen,
        player.bombs, player.max_bombs, player.radius, <bint>player.kick, player.move,
    ))


cdef list bm_bomb_facts(const BmState* state):
    cdef const BmBomb* bomb
    cdef uint32_t index
    facts = []
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        if bomb.at != BM_NOWHERE:
            facts.append(bm_new_fact(BombermanBomb, (
                bomb.at // state.height, bomb.at % state.height, bomb.due - state.turn,
                bomb.radius, None if bomb.owner == BM_NOBODY else bomb.owner, bomb.sliding,
            )))
    facts.sort()
    return facts


cdef list bm_flame_facts(const BmState* state):
    cdef const BmCell* cells = bm_cells(state)
    cdef int at
    facts = []
    for at in range(state.width * state.height if state.cooled < state.exploded else 0):
        if cells[at] & BM_FLAME:
            facts.append(bm_new_fact(BombermanFlame, (
                at // state.height, at % state.height, bm_flame_turns(state, cells[at]),
                cells[at] & BM_ROCK != 0,
            )))
    return facts


cdef list bm_refill_facts(const BmState* state):
    cdef const BmBomb* bomb
    cdef uint32_t index
    facts = []
    for index in range(state.refilled, state.count):
        bomb = bm_bombs(state) + index
        if bomb.owner != BM_NOBODY and (index < state.exploded or bomb.at == BM_NOWHERE):
            facts.append(bm_new_fact(
                BombermanRefill, (bomb.owner, bomb.due + state.rules.refill_time - state.turn)
            ))
    facts.sort()
    return facts


cdef int bm_checked_cell(const BmState* state, object x, object y) except -1:
    return (
        in_bounds("x", x, 1, state.width - 2) * state.height
        + in_bounds("y", y, 1, state.height - 2)
    )


cdef int bm_open_cell(const BmState* state, object x, object y) except -1:
    cdef int at = bm_checked_cell(state, x, y)
    if bm_cells(state)[at] & BM_WALL:
        raise ValueError(f"({x}, {y}) is a wall")
    return at


# A client builds a game with the same frozen rules in every turn.
cdef object bm_latest_rules = object()
cdef BmRules bm_latest_checked


cdef BmRules bm_checked_rules(object rules, int seats) except *:
    global bm_latest_rules, bm_latest_checked
    cdef BmRules checked = bm_latest_checked
    if rules is not bm_latest_rules:
        fields = {name: getattr(rules, name) for name in rules.__struct_fields__}
        checked = fields
        for name in "fuse", "flame_time", "radius", "close_interval":
            in_bounds(name, fields[name], 1, 255)
        in_bounds("delayed_moves", checked.delayed_moves, 0, 1)
        in_bounds("pillar_percent", checked.pillar_percent, 0, 100)
        bm_latest_checked = checked
        bm_latest_rules = rules
    if checked.radio and not checked.teams:
        raise ValueError("radio needs teams")
    if checked.teams and seats != BM_SEATS:
        raise ValueError(f"teams need 4 players, not {seats}")
    return checked


cdef int bm_observe_events(BmState* state, list bombs, list flames, list refills) except -1:
    """The state has room for one more bomb for each of these facts."""
    cdef const BmRules* rules = &state.rules
    cdef BmCell* cells = bm_cells(state)
    cdef int at, left, longest = rules.fuse + rules.delayed_moves
    cdef BmBomb* bomb
    for x, y, turns, rock in flames:
        at = bm_open_cell(state, x, y)
        left = in_bounds("a flame's turns", turns, 1, rules.flame_time)
        cells[at] |= BM_ROCK if rock else 0
        bm_add_flame(state, at, state.turn + left)
    for seat, turns in refills:
        left = in_bounds("a refill's turns", turns, 1, rules.fuse + rules.refill_time)
        bm_add_bomb(
            state, state.turn + left - rules.refill_time, BM_NOWHERE, 0,
            in_bounds("a seat", seat, 0, state.seats - 1),
        )
    taken = set()
    for x, y, turns, radius, owner, sliding in bombs:
        at = bm_open_cell(state, x, y)
        if at in taken:
            raise ValueError(f"({x}, {y}) has two bombs")
        taken.add(at)
        bomb = bm_add_bomb(
            state, state.turn + in_bounds("a bomb's turns", turns, 1, longest), at,
            in_bounds("a radius", radius, 1, BM_UNLIMITED),
            BM_NOBODY if owner is None else in_bounds("a seat", owner, 0, state.seats - 1),
        )
        bomb.sliding = in_bounds("a direction", sliding, BM_STAY, BM_RIGHT)
        cells[at] |= BM_BOMB if bm_has_landed(state, bomb) else 0
    qsort(bm_bombs(state), state.count, sizeof(BmBomb), bm_compare_due)
    bm_find_cursors(state)
    return 0


cdef int bm_compare_due(const void* one, const void* other) noexcept nogil:
    return (<const BmBomb*>one).due - (<const BmBomb*>other).due


cdef int bm_observe_players(BmState* state, list players) except -1:
    cdef BmPlayer* player
    cdef int seat
    cdef uint8_t moves[BM_SEATS]
    state.alive = state.standing = 0
    for seat in range(state.seats):
        alive, x, y, last_x, last_y, bombs, max_bombs, radius, kick, pending = players[seat]
        player = &state.players[seat]
        state.alive |= <bint>alive << seat
        if x != -1:
            state.standing |= state.alive & 1 << seat
            bm_place(
                state, seat, bm_open_cell(state, x, y) if alive else bm_checked_cell(state, x, y)
            )
            player.last = bm_checked_cell(state, last_x, last_y)
        player.bombs = in_bounds("bombs", bombs, 0, BM_UNLIMITED)
        player.max_bombs = in_bounds("max_bombs", max_bombs, 0, BM_UNLIMITED)
        player.radius = in_bounds("a radius", radius, 1, BM_UNLIMITED)
        player.kick = <bint>kick
        moves[seat] = in_bounds("a move", pending, 0, BM_MOVES - 1)
    for seat in range(state.seats):
        if state.rules.delayed_moves and bm_stands(state, seat):
            bm_accept_step(state, seat, moves[seat])
    bm_judge(state)
    return 0

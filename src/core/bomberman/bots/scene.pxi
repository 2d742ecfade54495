# What a bot plans on: its seat's view of the square around it, as a small game that bm_step plays.
# So a turn costs the same on any board.

cdef enum:
    BOT_CELLS = BOT_WIDTH * BOT_HEIGHT
    BOT_KNOWN_BOMBS = 512
    BOT_PLANNED_BOMBS = 64
    BOT_FUSE = 20  # longer fuses are planned as this one
    BOT_RINGS = 3  # the closing rings that are foreseen
    BOT_RING_WARNING = 50  # how many turns before its ring closes a cell is given up

cdef struct BotGame:  # room for the largest that bm_lay_out makes of the square
    BmState state
    BmCell cells[BOT_CELLS]
    BmBomb bombs[BOT_KNOWN_BOMBS + BOT_PLANNED_BOMBS + BOT_CELLS]  # fog adds one for each flame
    BotPlane floor  # neither wall nor rock

cdef struct BotScene:
    # Moves are never delayed in this game. Playing `queued` first comes to the same thing.
    BotGame game
    int queued  # the bot's accepted move, or BM_MOVES if the rules do not delay moves
    int seat
    int rivals  # a bit for each seat of another team
    int left, top  # the board's column and row of the square's border
    int right, bottom  # the square's column and row of the board's far border
    int heading  # the cell nearest to the closest rival, or to where one may be
    BotPlane rocks
    BotPlane powerups  # those that are worth a walk
    int powerup_count
    uint16_t powerup_cells[BOT_SPAN * BOT_SPAN]  # of all that are in `game`
    BotPlane lasting  # not about to turn to wall
    int rings
    int32_t ring_turns[BOT_RINGS]
    BotPlane closed[BOT_RINGS]  # all that is wall from that turn on
    # Only `search` fills these in.
    BotPlane middle  # the ring that closes last
    int32_t end_turn  # when it does, or 0 until that is within a ring's warning


cdef inline void bot_copy(BotGame* to, const BotGame* game) noexcept nogil:
    bm_copy(&to.state, &game.state)
    to.floor = game.floor


cdef inline int bot_clamp(int value, int low, int high) noexcept nogil:
    return max(low, min(value, high))


cdef int bot_nearest_cell(const BotScene* scene, const BmState* state, int at) noexcept nogil:
    """The cell of the square that is nearest to a cell of the board."""
    return (
        bot_clamp(at // state.height - scene.left, 1, BOT_SPAN) * BOT_HEIGHT
        + bot_clamp(at % state.height - scene.top, 1, BOT_SPAN)
    )


cdef inline int bot_board_cell(const BotScene* scene, const BmState* state, int at) noexcept nogil:
    return (scene.left + at // BOT_HEIGHT) * state.height + scene.top + at % BOT_HEIGHT


cdef inline int bot_board_distance(const BmState* state, int one, int other) noexcept nogil:
    cdef int height = state.height
    return abs(one // height - other // height) + abs(one % height - other % height)


cdef inline bint bot_sees(const BmState* state, int seat, int at) noexcept nogil:
    if not state.rules.view_radius:
        return True
    cdef BmWindow seen = bm_window(state, seat)
    return bm_sees(&seen, at // state.height, at % state.height)


cdef bint bot_sees_rival_bomb(const BmState* state, int seat) noexcept nogil:
    cdef const BmBomb* bomb
    cdef uint32_t index
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        if bomb.at != BM_NOWHERE and bm_has_landed(state, bomb) and bot_sees(state, seat, bomb.at):
            if not bm_team(state, seat) >> bm_known_owner(state, bomb, seat) & 1:
                return True
    return False


cdef BmBomb bot_cropped_bomb(
    const BotScene* scene, const BmState* state, const BmBomb* bomb
) noexcept nogil:
    """A bomb outside the square whose blast reaches in stands as a smaller one on its edge."""
    cdef BmBomb cropped = bomb[0]
    cdef int at = bot_nearest_cell(scene, state, bomb.at), x = at // BOT_HEIGHT, y = at % BOT_HEIGHT
    cdef int edge = bot_board_cell(scene, state, at)
    cdef int gap = bot_board_distance(state, bomb.at, edge)
    cdef int arm, reach
    cdef int room[4]
    room[:] = [y - 1, BOT_SPAN - y, x - 1, BOT_SPAN - x]
    cropped.at, cropped.radius = BM_NOWHERE, max(bomb.radius - gap, 1)
    cropped.sliding = BM_STAY if gap else bomb.sliding
    memset(cropped.arms, 0, 4)
    for arm in range(0 if bomb.at == BM_NOWHERE else 4):
        if bomb.at + gap * state.offsets[BM_UP + arm] != edge:
            continue
        if bomb.due <= state.turn:
            reach = bomb.arms[arm]
        elif gap and (bm_cells(state)[edge] & BM_WALL or not bot_sees(state, scene.seat, bomb.at)):
            continue
        else:
            reach = min(bomb.radius - 1, gap)  # whatever stands between
        if reach >= gap:
            cropped.at, cropped.arms[arm] = at, min(reach - gap, room[arm])
    return cropped


cdef inline bint bot_fits_square(const BmState* state) noexcept nogil:
    return max(state.width, state.height) <= BOT_WIDTH


cdef inline int bot_side(const BmState* state, int side) noexcept nogil:
    """How much of the square a side of the board takes. Fog hides where the board ends."""
    return BOT_WIDTH if state.rules.view_radius else min(side, <int>BOT_WIDTH)


cdef void bot_crop(BmState* crop, const BotScene* scene, const BmState* state) noexcept nogil:
    cdef BmCell* cells = bm_cells(crop)
    cdef const BmBomb* bomb
    cdef int x, at, seat, rows = min(BOT_SPAN, state.height - 2)
    cdef uint32_t index
    cdef int width = bot_side(state, state.width)
    cdef bint is_whole = bot_fits_square(state)
    bm_lay_out(crop, &state.rules, state.seats, width, BOT_HEIGHT, 0)
    crop.turn, crop.alive, crop.standing, crop.next_close = state.turn, state.alive, 0, -1
    crop.capacity = BOT_KNOWN_BOMBS + BOT_PLANNED_BOMBS
    for at in range(width * BOT_HEIGHT):
        cells[at] = BM_WALL
    for x in range(1, min(BOT_SPAN, state.width - 2) + 1):
        at = x * BOT_HEIGHT + 1
        memcpy(
            cells + at, bm_cells(state) + bot_board_cell(scene, state, at), rows * sizeof(BmCell)
        )
    for seat in range(state.seats):
        crop.players[seat] = state.players[seat]
        at = bot_nearest_cell(scene, state, state.players[seat].at)
        if bm_stands(state, seat) and bot_board_cell(scene, state, at) == state.players[seat].at:
            crop.standing |= 1 << seat
        bm_place(crop, seat, at if bm_stands(crop, seat) else BM_NOWHERE)
    for index in range(state.count):
        bomb = bm_bombs(state) + index
        if crop.count < BOT_KNOWN_BOMBS:
            if is_whole and bomb.at != BM_NOWHERE:
                bm_bombs(crop)[crop.count] = bomb[0]
                bm_bombs(crop)[crop.count].at = bot_nearest_cell(scene, state, bomb.at)
            else:
                bm_bombs(crop)[crop.count] = bot_cropped_bomb(scene, state, bomb)
            crop.count += bm_bombs(crop)[crop.count].at != BM_NOWHERE or bomb.owner == scene.seat
    bm_find_cursors(crop)


cdef BotPlane bot_within_rings(
    const BotScene* scene, int rings, const BmState* board
) noexcept nogil:
    cdef BotPlane plane = bot_no_cells()
    cdef int x, first = max(rings - scene.top, 1)
    cdef int last = min(board.height - 1 - rings - scene.top, BOT_SPAN)
    for x in range(1, BOT_SPAN + 1 if first <= last else 0):
        if rings <= scene.left + x < board.width - rings:
            plane.columns[x] = bot_bits(first, last)
    return plane


cdef void bot_foresee_rings(BotScene* scene, const BmState* state) noexcept nogil:
    """The last ring is left out, since nothing escapes it."""
    cdef BmState board = state[0]  # only its header is used
    cdef int32_t turn
    cdef int x
    scene.rings = scene.end_turn = 0
    scene.lasting = bot_within_rings(scene, board.rings, state)
    while 0 < board.next_close <= state.turn + BOT_RING_WARNING:
        turn = board.next_close
        bm_count_ring(&board)
        if board.next_close < 0:
            return
        scene.lasting = bot_within_rings(scene, board.rings, state)
        if scene.rings < BOT_RINGS:
            scene.ring_turns[scene.rings] = turn
            scene.closed[scene.rings] = bot_no_cells()
            for x in range(1, BOT_SPAN + 1):
                scene.closed[scene.rings].columns[x] = (
                    bot_bits(1, BOT_SPAN) & ~scene.lasting.columns[x]
                )
            scene.rings += 1


cdef int bot_heading(const BotScene* scene, const BmState* state) noexcept nogil:
    cdef int seat, at, distance, nearest = 2 * BM_MAX_SIDE
    cdef int me = state.players[scene.seat].at
    # With nobody in sight, it tries a new part of the board now and then.
    cdef uint64_t whim = mix64(state.turn // 64 * BM_SEATS + scene.seat)
    cdef int heading = whim % (state.width * state.height)
    for seat in range(state.seats):
        at = state.players[seat].at
        if scene.rivals >> seat & 1 and bm_stands(state, seat) and bot_sees(state, scene.seat, at):
            distance = bot_board_distance(state, me, at)
            if distance < nearest:
                nearest, heading = distance, at
    if not bot_has(&scene.lasting, bot_nearest_cell(scene, state, heading)):
        heading = state.width // 2 * state.height + state.height // 2
    return bot_nearest_cell(scene, state, heading)


cdef inline int bot_border(int position, int side) noexcept nogil:
    return bot_clamp(position - BOT_WIDTH // 2, 0, side - BOT_WIDTH)


cdef inline void bot_take_seat(BotScene* scene, const BmState* state, int seat) noexcept nogil:
    scene.seat, scene.rivals = seat, 15 & ~bm_team(state, seat)
    scene.heading = bot_heading(scene, state)


cdef void bot_read_cells(BotScene* scene, int height) noexcept nogil:
    cdef const BmCell* cells
    cdef uint64_t four
    cdef uint32_t floor, rocks, powerups
    cdef int x, y
    scene.game.floor = scene.rocks = scene.powerups = bot_no_cells()
    scene.powerup_count = 0
    for x in range(1, scene.game.state.width - 1):
        cells, floor, rocks, powerups = bm_cells(&scene.game.state) + x * BOT_HEIGHT, 0, 0, 0
        for y in range(0, height - 1, 4):
            four = bm_word(cells[y], cells[y + 1], cells[y + 2], cells[y + 3])
            floor |= bot_flagged(~(four | four // BM_ROCK), BM_WALL) << y
            rocks |= bot_flagged(four, BM_ROCK) << y
            powerups |= bot_flagged(four | four >> 1, BM_MORE_BOMBS) << y
        scene.game.floor.columns[x] = floor & bot_bits(1, BOT_SPAN)
        scene.rocks.columns[x] = rocks
        scene.powerups.columns[x] = powerups & scene.lasting.columns[x]
        while powerups:
            y = bot_count(~powerups & powerups - 1)  # the lowest bit's
            scene.powerup_cells[scene.powerup_count] = x * BOT_HEIGHT + y
            scene.powerup_count += 1
            powerups &= powerups - 1


cdef inline void bot_remove_powerups(BmState* state, const BotScene* scene) noexcept nogil:
    cdef int index
    for index in range(scene.powerup_count):
        bm_cells(state)[scene.powerup_cells[index]] &= ~BM_POWERUP


cdef void bot_look(BotScene* scene, const BmState* state, int seat) noexcept nogil:
    """Fill in the scene of a seat that stands on the board."""
    cdef BotGame crop
    cdef BmState* view = &scene.game.state
    cdef BmBomb* bomb
    cdef uint32_t index
    scene.seat = seat
    scene.left = bot_border(state.players[seat].at // state.height, state.width)
    scene.top = bot_border(state.players[seat].at % state.height, state.height)
    scene.right, scene.bottom = state.width - 1 - scene.left, state.height - 1 - scene.top
    bot_crop(&crop.state, scene, state)
    bm_view(view, &crop.state, seat)
    bot_foresee_rings(scene, state)
    bot_take_seat(scene, state, seat)

    scene.queued = view.players[seat].move if view.rules.delayed_moves else BM_MOVES
    view.rules.delayed_moves = False
    if view.rules.fuse > BOT_FUSE:
        for index in range(view.exploded, view.count):
            bomb = bm_bombs(view) + index
            bomb.due = min(bomb.due, view.turn + BOT_FUSE + (not bm_has_landed(view, bomb)))
        view.rules.fuse = BOT_FUSE

    bot_read_cells(scene, bot_side(state, state.height))


cdef inline void bot_play_alone(BotGame* game, int seat, int move) noexcept nogil:
    """Play a turn in which the others stay."""
    cdef uint8_t moves[BM_SEATS]
    memset(moves, BM_STAY, BM_SEATS)
    moves[seat] = move
    bm_step(&game.state, moves)

# The body of a `turn` frame. docs/dispatch.md has the lines of the full and the sample format.

cdef enum:
    BM_LONGEST_FACT = 64  # with its newline
    BM_LONGEST_NUMBER = 10  # in digits

cdef const char* BM_LETTERS = b"-UDLRB"


cdef char* bm_append_fact(char* to, const char* kind, tuple numbers, int letter) except NULL:
    to = bm_append_text(to, kind)
    for number in numbers:
        to = bm_append_field(to, b" ", number)
    if letter >= 0:
        to = bm_append(bm_append(to, b" ", 1), BM_LETTERS + letter, 1)
    return bm_append(to, b"\n", 1)


def bomberman_full_turn(Bomberman view not None):
    cdef const BmState* state = view.state
    cdef int seat
    bombs, flames, refills = bm_bomb_facts(state), bm_flame_facts(state), bm_refill_facts(state)
    cdef bytes rows = "\n".join(bm_rows(state, False)).encode()
    facts = 3 + 2 * state.seats + len(bombs) + len(flames) + len(refills)
    room = PyBytes_FromStringAndSize(NULL, len(rows) + facts * BM_LONGEST_FACT)
    cdef char* start = PyBytes_AsString(room)
    cdef char* to = bm_append_field(bm_append_number(start, state.width), b" ", state.height)
    to = bm_append(bm_append(to, b"\n", 1), rows, len(rows))
    to = bm_append_fact(to, b"\nTURN", (state.turn,), -1)
    for seat in range(state.seats):
        player = bm_player_fact(state, seat)
        to = bm_append_fact(to, b"PLAYER", (seat + 1, *player[:9]), player[9])
    for x, y, turns, radius, owner, sliding in bombs:
        number = 0 if owner is None else owner + 1
        to = bm_append_fact(to, b"BOMB", (x, y, turns, radius, number), sliding)
    for x, y, turns, rock in flames:
        to = bm_append_fact(to, b"FLAME", (x, y, turns, rock), -1)
    for seat, turns in refills:
        to = bm_append_fact(to, b"REFILL", (seat + 1, turns), -1)
    for seat in range(state.seats):
        if state.said[seat][0] or state.said[seat][1]:
            to = bm_append_fact(to, b"RADIO", (seat + 1, *view.said(seat)), -1)
    return bytes_between(start, to)


cdef struct BmWords:
    const char* at
    const char* end  # of the line


cdef inline BmWords bm_next_word(BmWords* words) noexcept nogil:
    cdef BmWords word
    while words.at < words.end and <unsigned char>words.at[0] <= 32:
        words.at += 1
    word.at = words.at
    while words.at < words.end and <unsigned char>words.at[0] > 32:
        words.at += 1
    word.end = words.at
    return word


cdef inline bint bm_is_word(BmWords word, const char* text) noexcept nogil:
    cdef size_t length = strlen(text)
    return <size_t>(word.end - word.at) == length and not memcmp(word.at, text, length)


cdef int64_t bm_next_number(BmWords* words) except? -2:
    cdef BmWords word = bm_next_word(words)
    cdef bint is_negative = word.at < word.end and word.at[0] == b"-"
    cdef const char* at = word.at + is_negative
    cdef int64_t number = 0
    while at < word.end and at - word.at < BM_LONGEST_NUMBER and b"0" <= at[0] <= b"9":
        number, at = 10 * number + (at[0] - ord("0")), at + 1
    if at < word.end or at == word.at + is_negative:
        raise ValueError(f"expected a number, not {excerpt(bytes_between(word.at, word.end))}")
    return -number if is_negative else number


cdef list bm_next_numbers(BmWords* words, int count):
    return [bm_next_number(words) for _ in range(count)]


cdef int bm_next_move(BmWords* words) except -1:
    cdef BmWords word = bm_next_word(words)
    cdef int move
    for move in range(BM_MOVES if word.end - word.at == 1 else 0):
        if word.at[0] == BM_LETTERS[move]:
            return move
    raise ValueError(f"expected a move, not {excerpt(bytes_between(word.at, word.end))}")


cdef inline BmWords bm_next_line(const char** at, const char* end) noexcept nogil:
    cdef BmWords line = BmWords(at[0], line_end(at[0], end))
    at[0] = line.end + (line.end < end)
    return line


def bomberman_read_full_turn(rules, bytes body not None):
    cdef const char* at = PyBytes_AsString(body)
    cdef const char* end = at + len(body)
    cdef BmWords word, words = bm_next_line(&at, end)
    rows, players, bombs, flames, refills, said, turn = [], [], [], [], [], [], 0
    bm_next_number(&words)
    for _ in range(in_bounds("the board's height", bm_next_number(&words), 0, BM_MAX_SIDE)):
        words = bm_next_line(&at, end)
        word = bm_next_word(&words)
        rows.append(word.at[:word.end - word.at].decode("ascii"))
    while at < end:
        words = bm_next_line(&at, end)
        word = bm_next_word(&words)
        if bm_is_word(word, b"TURN"):
            turn = bm_next_number(&words)
        elif bm_is_word(word, b"PLAYER"):
            bm_next_number(&words)
            players.append((*bm_next_numbers(&words, 9), bm_next_move(&words)))
        elif bm_is_word(word, b"BOMB"):
            x, y, turns, radius, seat = bm_next_numbers(&words, 5)
            bombs.append((x, y, turns, radius, seat - 1 if seat else None, bm_next_move(&words)))
        elif bm_is_word(word, b"FLAME"):
            flames.append(bm_next_numbers(&words, 4))
        elif bm_is_word(word, b"REFILL"):
            refills.append((bm_next_number(&words) - 1, bm_next_number(&words)))
        elif bm_is_word(word, b"RADIO"):
            said.append(bm_next_numbers(&words, 3))
    game = Bomberman.from_facts(rules, turn, rows, players, bombs, flames, refills)
    for seat, first, second in said:
        game.say(in_bounds("a seat", seat, 1, game.seats) - 1, first, second)
    return game


def bomberman_read_sample_turn(rules, bytes body not None, Bomberman previous):
    cdef const char* at = PyBytes_AsString(body)
    cdef const char* end = at + len(body)
    cdef BmWords word, words = bm_next_line(&at, end)
    cdef BmRules checked = bm_checked_rules(rules, BM_SEATS)
    cdef int x, y, seat, seats = 2 if previous is None else previous.state.seats
    cdef int used[BM_SEATS]
    cdef char cell
    cdef char row[BM_MAX_SIDE]
    known = {} if previous is None else {bomb[:2]: bomb for bomb in bm_bomb_facts(previous.state)}
    rows, bombs, places, players = [], [], {}, []
    used[:] = [0, 0, 0, 0]
    bm_next_number(&words)
    for y in range(in_bounds("the board's height", bm_next_number(&words), 0, BM_MAX_SIDE)):
        words = bm_next_line(&at, end)
        word = bm_next_word(&words)
        for x in range(in_bounds("the board's width", word.end - word.at, 0, BM_MAX_SIDE)):
            cell = word.at[x]
            row[x] = b"#" if cell == b"#" else b"."
            if cell == b"#" or cell == b"_":
                continue
            if cell != b"o" and not b"1" <= cell <= b"8":
                raise ValueError(f"{excerpt(word.at[x:x + 1])} is not a cell")
            owner = None
            if cell != b"o":
                owner = seat = (cell - ord("1")) % BM_SEATS
                places[seat], seats = (x, y), max(seats, seat + 1)
            if cell > b"4":  # a bomb, or a player on one
                turns, radius = checked.fuse, checked.radius
                if (x, y) in known:
                    _, _, turns, radius, owner, _ = known[x, y]
                    turns = max(turns - 1, 1)
                bombs.append((x, y, turns, radius, owner, BM_STAY))
                if owner is not None:
                    used[<int>owner] += 1
        rows.append(row[:word.end - word.at].decode("ascii"))
    for seat in range(seats):
        place = places.get(seat, (-1, -1))
        kit = used[seat], checked.bombs, checked.radius, False
        players.append((seat in places, *place, *place, *kit, BM_STAY))
    turn = 0 if previous is None else previous.state.turn + 1
    return Bomberman.from_facts(rules, turn, rows, players, bombs)

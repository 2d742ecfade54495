# A whole TCP update. docs/serve-tcp.md has its keys.

from cpython.bytes cimport PyBytes_AsString
from libc.stdint cimport int64_t
from libc.string cimport strlen

cdef enum:
    BM_JSON_LONGEST_FUSE = 96
    BM_JSON_FIXED = 512  # more than all of an update but its board, fuses, rules and message


cdef inline char* bm_append_text(char* to, const char* text) noexcept nogil:
    return bm_append(to, text, strlen(text))


cdef char* bm_append_number(char* to, uint64_t number) noexcept nogil:
    if number >= 10:
        to = bm_append_number(to, number // 10)
    to[0] = ord("0") + number % 10
    return to + 1


cdef char* bm_append_fuse(
    char* to, const BmState* state, const BmBomb* bomb, int owner
) noexcept nogil:
    cdef const char* owners[BM_NOBODY + 1]
    cdef const char* directions[BM_RIGHT + 1]
    owners[:] = [b"p1", b"p2", b"p3", b"p4", b""]
    directions[:] = [b"", b"up", b"down", b"left", b"right"]
    to = bm_append_number(bm_append_text(to, b'{"X":'), bomb.at // state.height)
    to = bm_append_number(bm_append_text(to, b',"Y":'), bomb.at % state.height)
    to = bm_append_number(bm_append_text(to, b',"Turns":'), bomb.due - state.turn)
    to = bm_append_number(bm_append_text(to, b',"Radius":'), bomb.radius)
    to = bm_append_text(bm_append_text(to, b',"Owner":"'), owners[owner])
    to = bm_append_text(bm_append_text(to, b'","Sliding":"'), directions[bomb.sliding])
    return bm_append_text(to, b'"},')


cdef inline char* bm_append_field(char* to, const char* key, int64_t number) noexcept nogil:
    to = bm_append_text(to, key)
    return bm_append_number(bm_append(to, b"-", number < 0), -number if number < 0 else number)


cdef inline char* bm_append_flag(char* to, const char* key, bint flag) noexcept nogil:
    to = bm_append_text(to, key)
    return bm_append(to, b"true", 4) if flag else bm_append(to, b"false", 5)


cdef inline char* bm_append_name(char* to, const char* key, int seat) noexcept nogil:
    to = bm_append(bm_append_text(to, key), b'"p', 2)
    return bm_append(bm_append_number(to, seat + 1), b'"', 1)


cdef char* bm_append_head(char* to, const BmState* state, int seat, int64_t turn_ns) noexcept nogil:
    cdef const BmPlayer* player = &state.players[seat]
    cdef int height = state.height, unseen = player.at == BM_NOWHERE
    to = bm_append_field(to, b'{"Turn":', state.turn)
    to = bm_append_field(to, b',"TurnDuration":', turn_ns)
    to = bm_append_name(to, b',"Name":', seat)
    to = bm_append_field(to, b',"X":', player.at // height - unseen)
    to = bm_append_field(to, b',"Y":', player.at % height - unseen)
    to = bm_append_field(to, b',"LastX":', player.last // height - unseen)
    to = bm_append_field(to, b',"LastY":', player.last % height - unseen)
    to = bm_append_field(to, b',"Bombs":', player.bombs)
    to = bm_append_field(to, b',"MaxBomb":', player.max_bombs)
    to = bm_append_field(to, b',"MaxRadius":', player.radius)
    to = bm_append_flag(to, b',"Alive":', state.alive >> seat & 1)
    return bm_append_text(to, b',"Board":')


cdef char* bm_append_additions(
    char* to, const BmState* state, int seat, const BmWindow* seen
) noexcept nogil:
    cdef const BmBomb* bomb
    cdef uint32_t index
    cdef int other
    to = bm_append_flag(to, b',"Kick":', state.players[seat].kick)
    if state.rules.radio:
        to = bm_append_field(to, b',"Radio":[', state.said[bm_mate(seat)][0])
        to = bm_append_text(bm_append_field(to, b",", state.said[bm_mate(seat)][1]), b"]")
    to = bm_append_text(to, b',"Living":[')
    for other in range(state.seats):
        if state.alive >> other & 1:
            to = bm_append(bm_append_name(to, b"", other), b",", 1)
    to = bm_append_text(to - ((to - 1)[0] == b","), b'],"Fuses":[')
    for index in range(state.exploded, state.count):
        bomb = bm_bombs(state) + index
        if bomb.at != BM_NOWHERE and bm_has_landed(state, bomb):
            if bm_sees(seen, bomb.at // state.height, bomb.at % state.height):
                to = bm_append_fuse(to, state, bomb, bm_known_owner(state, bomb, seat))
    return bm_append_text(to - ((to - 1)[0] == b","), b'],"Rules":')


@cython.final
cdef class BombermanUpdates:
    cdef BmBoardJson board
    cdef int64_t turn_ns
    cdef bytes rules

    def __cinit__(self, Bomberman game not None, uint32_t turn_ms, bytes rules not None):
        self.board, self.turn_ns, self.rules = BmBoardJson(game), <int64_t>turn_ms * 1000000, rules

    def encode(self, int seat, str message=None):
        cdef const BmState* state = self.board.game.state
        cdef BmWindow seen = bm_window(state, self.board.game.checked_seat(seat))
        cdef bytes word = b"playing" if state.alive >> seat & 1 else b"dead"
        cdef size_t size = BM_JSON_FIXED
        if message is not None:
            word = message.encode()
            if word and not word.isalpha():
                raise ValueError("a message is one word")
        if self.rules:
            size += len(self.rules) + state.count * BM_JSON_LONGEST_FUSE
        room = PyBytes_FromStringAndSize(NULL, size + len(word))
        cdef char* head = PyBytes_AsString(room)
        cdef char* tail = bm_append_head(head, state, seat, self.turn_ns)
        cdef char* end = bm_append_name(tail, b',"GameObject":{"Name":', seat)
        end = bm_append(bm_append_text(end, b'},"Message":"'), word, len(word))
        end = bm_append(end, b'"', 1)
        if self.rules:
            end = bm_append_additions(end, state, seat, &seen)
            end = bm_append(end, self.rules, len(self.rules))
        end = bm_append_text(end, b"}\n\n")
        update = PyBytes_FromStringAndSize(NULL, end - head + self.board.refresh(&seen))
        cdef char* to = bm_append(PyBytes_AsString(update), head, tail - head)
        bm_append(self.board.append_to(to, &seen), tail, end - tail)
        return update

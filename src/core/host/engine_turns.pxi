# Which of an engine's frames is due, and the label of our answer to it.


cdef bytes numbered_label(bytes word, uint64_t number, uint64_t seat):
    cdef char digits[42]
    cdef char* end = digits + sizeof(digits)
    cdef char* at = put_before(put_before(end, seat), number)
    cdef bytes label = PyBytes_FromStringAndSize(NULL, len(word) + (end - at))
    memcpy(put_bytes(PyBytes_AS_STRING(label), word), at, end - at)
    return label


cdef inline char* put_before(char* at, uint64_t number) noexcept nogil:
    """Write a space and the number so that they end at `at`."""
    while True:
        at -= 1
        at[0], number = ord("0") + number % 10, number // 10
        if not number:
            (at - 1)[0] = b" "
            return at - 1


cdef class EngineTurns:
    cdef public bytes due
    cdef public bint awaits_turn, is_ending, all_told
    cdef public Py_ssize_t turns_played
    cdef readonly Py_ssize_t turn, seat
    cdef readonly bint is_over
    cdef uint64_t number, due_number  # the engine's own, for the present turn and for `due`
    cdef Py_ssize_t seats, due_seat
    cdef set served  # the seats that have had a frame in this turn
    cdef bytes action_label

    def __cinit__(self):
        self.served, self.action_label, self.due = set(), b"", b"settings"
        self.due_number = self.due_seat = 1

    def __init__(self, Py_ssize_t seats, str action_label not None):
        self.seats, self.action_label = seats, action_label.encode()

    def take_plain(self, bytes label not None, bytes body not None):
        if not self.awaits_turn or self.is_ending or label != self.due or has_word(body, b"WINNER"):
            return False
        self.count(self.due_number, self.due_seat)
        self.turns_played = self.turn
        return True

    def count_due(self):
        self.count(self.due_number, self.due_seat)

    cpdef count(self, uint64_t number, Py_ssize_t seat):
        if number != self.number or seat in self.served or not self.turn:
            self.turn, self.number = self.turn + 1, number
            self.served.clear()
        self.served.add(seat)
        self.seat, self.awaits_turn = seat, False

    def answer(self, str action):
        self.is_over = self.all_told and len(self.served) == self.seats
        self.awaits_turn = not self.is_over
        self.due_number = self.number + (self.seat >= self.seats)
        self.due_seat = self.seat + 1 if self.seat < self.seats else 1
        self.due = numbered_label(b"turn", self.due_number, self.due_seat)
        label = numbered_label(self.action_label, self.number, self.seat)
        return encode_frame(label, (<str>(action or NO_ACTION)).encode() + b"\n")

# A seat's deadline, and what each of its answers costs it.

from libc.math cimport floor


cdef class SeatClock:
    cdef public bint waiting, warm
    cdef public double took, asked_at, left, margin
    cdef public object action, cut_action, score, wake
    cdef public Py_ssize_t index, moves, missed, strikes
    cdef readonly Py_ssize_t untimed
    cdef readonly double thought, longest, increment
    cdef readonly Timer timer
    cdef double per_move, startup

    def __init__(self, Timer timer not None, clock):
        self.timer, self.warm = timer, True
        self.left = clock.total_ms / 1000.0 or INFINITY
        self.per_move = clock.move_ms / 1000.0 or INFINITY
        self.startup = clock.startup_ms / 1000.0 or INFINITY
        self.increment = clock.increment_ms / 1000.0

    cdef inline Timer deadline(self):
        if self.timer is None:
            raise TypeError("the clock has not been initialised")
        return self.timer

    def clear_turn(self):
        self.took, self.cut_action = 0, None

    def await_ready(self):
        self.waiting = True
        self.deadline().move(perf_counter() + self.startup)

    def start_clock(self):
        cdef double allowed = min(self.per_move, self.left)
        if not self.warm:
            allowed = max(allowed, self.startup)
        self.waiting, self.asked_at = True, perf_counter()
        self.deadline().move(self.asked_at + allowed + self.margin)

    def forgive(self, double seconds):
        cdef Timer timer = self.deadline()
        if self.waiting:
            seconds = min(seconds, timer.loop.polled_at - self.asked_at)
            self.asked_at += seconds if self.asked_at else 0
            timer.move(timer.when + seconds)

    def proceed(self):
        self.go_on()

    def answer(self, action):
        self.take_action(action, self.deadline().loop.waited_since(self.asked_at))
        self.go_on()

    def account(self, action, double took):
        self.take_action(action, took)

    def think(self, choose, state, think_ms, nodes, double most):
        self.asked_at = perf_counter()
        action = choose(state, think_ms, nodes)
        self.take_action(action, min(perf_counter() - self.asked_at, most))

    def collect(self):
        action, self.action = self.action, None
        return action

    def count_miss(self):
        self.missed += 1
        self.charge(self.deadline().loop.polled_at - self.asked_at, 0)

    cdef int go_on(self) except -1:
        self.waiting = False
        self.deadline().when = INFINITY
        wake = self.wake
        if wake is not None:
            wake()
        return 0

    cdef int take_action(self, action, double took) except -1:
        self.action = action
        self.moves += 1
        self.strikes = 0
        self.charge(took, self.increment)
        return 0

    cdef void charge(self, double took, double increment) noexcept:
        self.took = took
        if not self.warm:
            self.warm, self.untimed = True, 1
            return
        # A bot may be told the time that it has left, so it is charged as a replay's `seconds_of`.
        self.left += increment - (floor(took * 1e6) + 0.5) / 1e6
        self.thought += took
        self.longest = max(self.longest, took)


def turn_record(kind, turn, seats, actions, state):
    cdef SeatClock seat
    cdef list numbers = [], think_us = []
    scores = None
    for each in seats:
        seat = <SeatClock?>each
        numbers.append(seat.index + 1)
        think_us.append(<long long>(seat.took * 1e6))
        if seat.cut_action:
            actions = [
                seat.cut_action if place == len(numbers) else action
                for place, action in enumerate(actions, 1)
            ]
        if seat.score is not None:
            scores = [other.score for other in seats]
    return kind(turn, numbers, actions, think_us, state, scores)

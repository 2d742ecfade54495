# Plackett-Luce ratings for games of many seats: algorithm 4 of Weng and Lin, "A Bayesian
# Approximation Method for Online Ranking" (2011), with openskill's constants and no drift.

from libc.math cimport exp

cdef double FIRST_MEAN = 25, FIRST_DEVIATION = 25.0 / 3, LUCK_DEVIATION = 25.0 / 6
cdef double LEAST_SHRINK = 0.0001  # keeps a variance above 0


cdef struct SkillSeat:
    Py_ssize_t entrant
    long rank
    long ties  # the seats of its rank, with itself
    double strength
    double field  # the strengths of all that it did not lose to, with its own


@cython.final
cdef class PlackettLuce:
    cdef bytearray block
    cdef double* means
    cdef double* deviations
    cdef Py_ssize_t count

    def __cinit__(self, unsigned int count):
        cdef Py_ssize_t entrant
        self.count, self.block = count, bytearray(2 * <size_t>count * sizeof(double))
        self.means = doubles_in(self.block)
        self.deviations = self.means + count
        for entrant in range(self.count):
            self.means[entrant], self.deviations[entrant] = FIRST_MEAN, FIRST_DEVIATION

    def skills(self):
        return [(self.means[each], self.deviations[each]) for each in range(self.count)]

    def add(self, entrants, ranks):
        cdef Py_ssize_t index, count = len(entrants)
        room = bytearray(count * sizeof(SkillSeat))
        cdef SkillSeat* seats = <SkillSeat*><char*>room
        for index in range(count):
            seats[index].entrant, seats[index].rank = entrants[index], ranks[index]
            if not 0 <= seats[index].entrant < self.count:
                raise IndexError(f"there is no entrant {seats[index].entrant}")
        self.update(seats, count)

    cdef void update(self, SkillSeat* seats, Py_ssize_t count) noexcept:
        cdef Py_ssize_t one, other
        cdef double spread = 0, surprise, information, share, part
        for one in range(count):
            spread += self.deviations[seats[one].entrant] ** 2 + LUCK_DEVIATION ** 2
        spread = sqrt(spread)
        for one in range(count):
            seats[one].strength = exp(self.means[seats[one].entrant] / spread)
            for other in range(count):
                seats[other].ties += seats[one].rank == seats[other].rank
                seats[other].field += seats[one].strength * (seats[one].rank >= seats[other].rank)
        for one in range(count):
            surprise = information = 0
            for other in range(count):
                if seats[other].rank <= seats[one].rank:
                    share = seats[one].strength / seats[other].field
                    surprise += ((one == other) - share) / seats[other].ties
                    information += share * (1 - share) / seats[other].ties
            part = self.deviations[seats[one].entrant] / spread
            self.means[seats[one].entrant] += part * part * spread * surprise
            self.deviations[seats[one].entrant] *= sqrt(
                max(1 - part * part * part * information, LEAST_SHRINK)
            )

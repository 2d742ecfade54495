# The sums behind a report: one entrant's results, split into groups.
# docs/maintainers/calibration.md has the method.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t

cdef enum:
    WORST_GAMES = 3  # of each group


cdef struct PlayedSeat:
    int row  # its game's place times the number of seats, plus its seat
    int game_set
    int table  # the same for games of the same entrants
    int outcome
    int digest  # the same for games that went the same way; 0 if it is unknown
    double score


cdef struct SetPart:  # a group's seats in one set
    double seats
    double residuals  # each is a value, less the entrant's mean at that table


cdef struct TablePart:  # a group's seats at one table; the sums are over its sets
    double seats
    double residuals
    double weights  # of its seats squared, over the set's seats
    double squares  # of its residuals
    double products  # of its residuals with the whole set's


cdef struct TableSums:
    double seats
    double sets
    double squares  # of each seat's residual
    double set_squares  # of each set's residuals
    double set_spread  # the same, each over the set's seats


cdef struct GroupSums:
    SetPart in_set
    TablePart at_table
    int[3] outcomes
    int sets
    double origin  # its first value. The next sums start from there, so that they lose no digits
    double total
    double set_squares
    double set_products  # of a set's total with its seats
    double seat_squares
    double lead
    double weight
    double shuffled_variance
    double observed_variance
    int[WORST_GAMES] worst_games
    double[WORST_GAMES] worst_values


cdef inline double value_of(const PlayedSeat* seat, bint by_score) noexcept nogil:
    return seat.score if by_score else seat.outcome / 2.0


cdef inline Py_ssize_t cuts_up_to(const double[::1] cuts, double value) noexcept nogil:
    cdef Py_ssize_t low = 0, high = cuts.shape[0], middle
    while low < high:
        middle = (low + high) // 2
        if cuts[middle] <= value:
            low = middle + 1
        else:
            high = middle
    return low


cdef inline int* ints_in(bytearray block):
    return <int*><char*>block


cdef bytearray table_numbers(const int[::1] entrants, Py_ssize_t seats):
    """For each game, the place of the first game that has the same entrants, in any order."""
    cdef Py_ssize_t games = entrants.shape[0] // seats, game, seat
    cdef uint64_t key, slot, size = 2 * games + 1
    cdef bytearray numbers = bytearray(sizeof(int) * games)
    cdef bytearray first_block = bytearray(sizeof(int) * size), key_block = bytearray(8 * size)
    cdef int* firsts = ints_in(first_block)
    cdef uint64_t* keys = <uint64_t*><char*>key_block
    for game in range(games):
        key = 0
        for seat in range(seats):
            key += mix64(<uint64_t>entrants[game * seats + seat] + 1)
        key |= 1  # 0 is an empty slot
        slot = key % size
        while keys[slot] and keys[slot] != key:
            slot = (slot + 1) % size
        if not keys[slot]:
            keys[slot], firsts[slot] = key, game
        ints_in(numbers)[game] = firsts[slot]
    return numbers


cdef bytearray starts_of(const int* keys, Py_ssize_t count, Py_ssize_t kinds):
    """Where each kind of key would start if the keys were sorted, and then their end."""
    cdef bytearray block = bytearray(sizeof(int) * (kinds + 1))
    cdef int* starts = ints_in(block)
    cdef Py_ssize_t place
    for place in range(count):
        if not 0 <= keys[place] < kinds:
            raise ValueError("there is no such entrant")
        starts[keys[place] + 1] += 1
    for place in range(kinds):
        starts[place + 1] += starts[place]
    return block


cdef void end_set_part(GroupSums* group, double mean, SetPart whole) noexcept nogil:
    cdef SetPart part = group.in_set
    cdef double total = part.residuals + part.seats * (mean - group.origin)
    group.sets += 1
    group.total += total
    group.set_squares += total * total
    group.set_products += total * part.seats
    group.seat_squares += part.seats * part.seats
    group.at_table.seats += part.seats
    group.at_table.residuals += part.residuals
    group.at_table.weights += part.seats * part.seats / whole.seats
    group.at_table.squares += part.residuals * part.residuals
    group.at_table.products += part.residuals * whole.residuals
    group.in_set = SetPart(0, 0)


cdef void end_table_part(GroupSums* group, TableSums table) noexcept nogil:
    cdef TablePart part = group.at_table
    cdef double share = part.seats / table.seats
    cdef double observed = part.squares - share * (2 * part.products - share * table.set_squares)
    group.at_table = TablePart(0, 0, 0, 0, 0)
    if share == 1:  # There is nothing to compare them with.
        return
    group.lead += part.residuals
    group.weight += part.seats * (1 - share)
    # Where all sets add up alike, the lead and both variances are only errors of rounding.
    group.shuffled_variance += 1e-12 * table.squares
    if table.sets > 1:
        observed *= table.sets / (table.sets - 1)
        group.shuffled_variance += (
            (part.weights - part.seats * share) * table.set_spread / (table.sets - 1)
        )
    if table.seats > table.sets:
        group.shuffled_variance += (
            (part.seats - part.weights)
            * (table.squares - table.set_spread) / (table.seats - table.sets)
        )
    group.observed_variance += observed


@cython.final
cdef class SeatTable:
    cdef bytearray seat_block  # sorted by entrant, then by table, then by game
    cdef bytearray start_block  # by entrant
    cdef bytearray turn_block  # by game
    cdef Py_ssize_t games, seats, entrant_count

    def __cinit__(
        self,
        int entrant_count,
        int seats,
        const int[::1] sets not None,
        const int[::1] digests not None,
        const int[::1] turns not None,
        const int[::1] entrants not None,
        const uint8_t[::1] outcomes not None,
        const double[::1] scores not None,
    ):
        cdef Py_ssize_t games = sets.shape[0], rows = entrants.shape[0], game, place, row
        if not (seats > 0 and entrant_count >= 0 and games * seats == rows < 1 << 31):
            raise ValueError("there must be an entrant for each seat of each game")
        if digests.shape[0] != games or turns.shape[0] != games:
            raise ValueError("the columns differ in length")
        if outcomes.shape[0] != rows or scores.shape[0] != rows:
            raise ValueError("the columns differ in length")
        self.games, self.seats, self.entrant_count = games, seats, entrant_count
        self.turn_block = bytearray(turns)
        self.start_block = starts_of(&entrants[0], rows, entrant_count)
        self.seat_block = bytearray(sizeof(PlayedSeat) * rows)
        cdef bytearray table_block = table_numbers(entrants, seats)
        cdef int* tables = ints_in(table_block)
        cdef bytearray next_block = starts_of(tables, games, games)
        cdef bytearray order_block = bytearray(sizeof(int) * games)
        cdef int* next_places = ints_in(next_block)
        cdef int* order = ints_in(order_block)
        for game in range(games):
            order[next_places[tables[game]]] = game
            next_places[tables[game]] += 1
        next_block = bytearray(self.start_block)
        next_places = ints_in(next_block)
        cdef PlayedSeat* played = <PlayedSeat*><char*>self.seat_block
        for place in range(games):
            game = order[place]
            for row in range(game * seats, (game + 1) * seats):
                if outcomes[row] > 2:
                    raise ValueError("there is no such outcome")
                played[next_places[entrants[row]]] = PlayedSeat(
                    row, sets[game], tables[game], outcomes[row], digests[game], scores[row]
                )
                next_places[entrants[row]] += 1

    def count(self, int entrant):
        if not 0 <= entrant < self.entrant_count:
            raise IndexError("there is no such entrant")
        return ints_in(self.start_block)[entrant + 1] - ints_in(self.start_block)[entrant]

    cdef PlayedSeat* seats_of(self, int entrant):
        return <PlayedSeat*><char*>self.seat_block + ints_in(self.start_block)[entrant]

    def own_values(self, int entrant, const double[::1] column not None):
        cdef Py_ssize_t count = self.count(entrant), place
        if column.shape[0] not in (self.games, self.games * self.seats):
            raise ValueError("a column has a value for each game, or for each seat of each game")
        cdef int step = self.seats if column.shape[0] == self.games else 1
        cdef bytearray block = bytearray(sizeof(double) * count)
        cdef double* values = <double*><char*>block
        cdef PlayedSeat* played = self.seats_of(entrant)
        for place in range(count):
            values[place] = column[played[place].row // step]
        return memoryview(block).cast("d")

    def split(
        self,
        int entrant,
        const double[::1] values not None,
        const double[::1] cuts not None,
        const uint8_t[::1] groups not None,
        bint by_score,
    ):
        cdef Py_ssize_t count = self.count(entrant), place, first = 0, end
        if values.shape[0] != count or groups.shape[0] != cuts.shape[0] + 1:
            raise ValueError("each seat needs a value, and each stretch between cuts a group")
        cdef int group_count = max(groups) + 1
        cdef bytearray sum_block = bytearray(sizeof(GroupSums) * group_count)
        cdef bytearray member_block = bytearray(count)
        cdef GroupSums* sums = <GroupSums*><char*>sum_block
        cdef uint8_t* members = <uint8_t*><char*>member_block
        cdef PlayedSeat* played = self.seats_of(entrant)
        for place in range(count):
            members[place] = groups[cuts_up_to(cuts, values[place])]
            self.add_seat(&sums[members[place]], &played[place], by_score)
        while first < count:
            end = first + 1
            while end < count and played[end].table == played[first].table:
                end += 1
            add_table(sums, played + first, members + first, end - first, by_score)
            first = end
        return [figures_of(&sums[place]) for place in range(group_count)]

    cdef void add_seat(self, GroupSums* group, const PlayedSeat* seat, bint by_score) noexcept:
        cdef int game = seat.row // self.seats, place, other
        cdef double value = value_of(seat, by_score)
        cdef int* turns = ints_in(self.turn_block)
        if not (group.outcomes[0] or group.outcomes[1] or group.outcomes[2]):
            group.origin = value
            for place in range(WORST_GAMES):
                group.worst_games[place], group.worst_values[place] = -1, INFINITY
        group.outcomes[seat.outcome] += 1
        if (seat.outcome and not by_score) or not value <= group.worst_values[WORST_GAMES - 1]:
            return
        for place in range(WORST_GAMES):
            other = group.worst_games[place]
            if other < 0 or value < group.worst_values[place] or (
                value == group.worst_values[place]
                and (turns[game] < turns[other] or (turns[game] == turns[other] and game > other))
            ):
                group.worst_games[place], game = game, other
                group.worst_values[place], value = value, group.worst_values[place]
            if game < 0:
                return


cdef bint only_repeats(const PlayedSeat* played, Py_ssize_t count) noexcept nogil:
    """Whether every game of a table is one of those in its first set."""
    cdef Py_ssize_t place, other, size = 1
    while size < count and played[size].game_set == played[0].game_set:
        size += 1
    for place in range(size, count):
        other = 0
        while other < size and played[other].digest != played[place].digest:
            other += 1
        if other == size or not played[place].digest:
            return False
    return True


cdef void add_table(
    GroupSums* sums,
    const PlayedSeat* played,
    const uint8_t* members,
    Py_ssize_t count,
    bint by_score,
) noexcept nogil:
    cdef Py_ssize_t place, first = 0, end
    cdef double residual, origin = value_of(played, by_score), mean = 0
    cdef TableSums table = TableSums(count, 0, 0, 0, 0)
    cdef SetPart whole
    cdef bint is_one_set = only_repeats(played, count)
    for place in range(count):
        mean += value_of(&played[place], by_score) - origin
    mean /= count
    while first < count:
        whole, end = SetPart(0, 0), first
        while end < count and (is_one_set or played[end].game_set == played[first].game_set):
            residual = value_of(&played[end], by_score) - origin - mean
            table.squares += residual * residual
            whole = SetPart(whole.seats + 1, whole.residuals + residual)
            sums[members[end]].in_set.seats += 1
            sums[members[end]].in_set.residuals += residual
            end += 1
        for place in range(first, end):
            if sums[members[place]].in_set.seats:
                end_set_part(&sums[members[place]], origin + mean, whole)
        table.sets += 1
        table.set_squares += whole.residuals * whole.residuals
        table.set_spread += whole.residuals * whole.residuals / whole.seats
        first = end
    for place in range(count):
        if sums[members[place]].at_table.seats:
            end_table_part(&sums[members[place]], table)


cdef tuple figures_of(GroupSums* group):
    cdef double seats = group.outcomes[0] + group.outcomes[1] + group.outcomes[2]
    if not seats:
        return None
    cdef double mean = group.total / seats
    cdef double scatter = (
        group.set_squares - mean * (2 * group.set_products - mean * group.seat_squares)
    )
    return (
        group.outcomes[0],
        group.outcomes[1],
        group.outcomes[2],
        group.sets,
        group.origin + mean,
        max(0, scatter) / seats / seats,
        group.lead,
        group.weight,
        max(group.shuffled_variance, group.observed_variance),
        [group.worst_games[n] for n in range(WORST_GAMES) if group.worst_games[n] >= 0],
    )

# Bradley-Terry strengths, in logits, with a normal prior about 0.

cimport cython
from libc.math cimport fabs, sqrt, tanh


cdef struct Meeting:
    int first
    int second
    double games
    double points  # of the first
    double weight  # its part of the curvature


cdef double dot_product(const double* left, const double* right, Py_ssize_t count) noexcept nogil:
    # Several sums, since each addition to a single one would wait for the last.
    cdef double sums[8]
    cdef Py_ssize_t start, lane, whole = count - count % 8
    cdef double total = 0
    for lane in range(8):
        sums[lane] = 0
    for start in range(0, whole, 8):
        for lane in range(8):
            sums[lane] += left[start + lane] * right[start + lane]
    for lane in range(whole, count):
        total += left[lane] * right[lane]
    for lane in range(8):
        total += sums[lane]
    return total


cdef inline double* doubles_in(bytearray block):
    return <double*><char*>block


@cython.final
cdef class StrengthFit:
    cdef bytearray meeting_block
    cdef bytearray vector_block
    cdef Meeting* meetings
    cdef Py_ssize_t meeting_count
    cdef Py_ssize_t count
    cdef double prior
    cdef double* strength
    cdef double* diagonal  # of the curvature: the negated Hessian of the log posterior
    cdef double* residual
    cdef double* solution
    cdef double* direction
    cdef double* image

    def __cinit__(self, records, double prior, double worth=1):
        if not (0 < prior < 1e9 and 0 < worth < 1e9):
            raise ValueError("the prior and the worth of a game must be above 0")
        rows = [dict(row) for row in records]  # copies, which nothing can change meanwhile
        self.count, self.prior = len(rows), prior
        self.vector_block = bytearray(6 * self.count * sizeof(double))
        self.strength = doubles_in(self.vector_block)
        self.diagonal = self.strength + self.count
        self.residual = self.diagonal + self.count
        self.solution = self.residual + self.count
        self.direction = self.solution + self.count
        self.image = self.direction + self.count
        self.take_meetings(rows, worth)
        self.climb()

    def strengths(self):
        return [self.strength[index] for index in range(self.count)]

    def information(self):
        return [self.diagonal[index] for index in range(self.count)]

    def covariances(self, weights):
        cdef Py_ssize_t index
        weights = [float(weight) for weight in weights]
        if len(weights) != self.count:
            raise ValueError("there must be one weight for each entrant")
        for index in range(self.count):
            self.residual[index] = weights[index]
        self.solve(1e-20)
        return [self.solution[index] for index in range(self.count)]

    def variances(self):
        cdef Py_ssize_t count = self.count, row, column, index
        cdef bytearray block = bytearray(count * count * sizeof(double))
        cdef double* factor = doubles_in(block)  # Cholesky's, in the lower triangle
        cdef double* inverse = self.image  # a column of its inverse, from the diagonal down
        cdef double* own
        cdef double rest
        for index in range(self.meeting_count):
            row, column = self.meetings[index].first, self.meetings[index].second
            factor[row * count + column] -= self.meetings[index].weight
        for row in range(count):
            own = factor + row * count
            for column in range(row):
                rest = own[column] - dot_product(own, factor + column * count, column)
                own[column] = rest / factor[column * count + column]
            own[row] = sqrt(self.diagonal[row] - dot_product(own, own, row))
        for column in range(count):
            for row in range(column, count):
                own = factor + row * count
                rest = (row == column) - dot_product(own + column, inverse, row - column)
                inverse[row - column] = rest / own[row]
            self.solution[column] = dot_product(inverse, inverse, count - column)
        return [self.solution[index] for index in range(count)]

    cdef take_meetings(self, list rows, double worth):
        cdef int first, second
        cdef double losses, draws, wins
        self.meeting_block = bytearray(sum(map(len, rows)) * sizeof(Meeting))
        self.meetings = <Meeting*><char*>self.meeting_block
        for first in range(self.count):
            for second, record in (<dict>rows[first]).items():
                if not 0 <= second < self.count:
                    raise ValueError(f"there is no entrant {second}")
                if second < first:
                    losses, draws, wins = record.losses, record.draws, record.wins
                    self.meetings[self.meeting_count] = Meeting(
                        first=first,
                        second=second,
                        games=worth * (losses + draws + wins),
                        points=worth * (wins + draws / 2),
                        weight=0,
                    )
                    self.meeting_count += 1

    cdef void climb(self) noexcept nogil:
        """Newton's method."""
        cdef Py_ssize_t index
        cdef double longest
        for _ in range(200):
            self.measure_slopes()
            self.solve(1e-4)
            longest = 0
            for index in range(self.count):
                longest = max(longest, fabs(self.solution[index]))
            for index in range(self.count):
                # The curvature holds only nearby, so a long step is cut short.
                self.strength[index] += self.solution[index] / max(1.0, longest / 2)
            if longest < 1e-4:
                break

    cdef void measure_slopes(self) noexcept nogil:
        """Puts the gradient in `residual`, and brings the curvature up to date."""
        cdef Py_ssize_t index
        cdef Meeting* meeting
        cdef double lead, chance, surprise
        for index in range(self.count):
            self.residual[index] = -self.prior * self.strength[index]
            self.diagonal[index] = self.prior
        for index in range(self.meeting_count):
            meeting = self.meetings + index
            lead = self.strength[meeting.first] - self.strength[meeting.second]
            chance = 0.5 + 0.5 * tanh(lead / 2)
            surprise = meeting.points - meeting.games * chance
            meeting.weight = meeting.games * chance * (1 - chance)
            self.residual[meeting.first] += surprise
            self.residual[meeting.second] -= surprise
            self.diagonal[meeting.first] += meeting.weight
            self.diagonal[meeting.second] += meeting.weight

    cdef void solve(self, double tolerance) noexcept nogil:
        """Divides `residual` by the curvature, by preconditioned conjugate gradients."""
        cdef Py_ssize_t index, count = self.count
        cdef double enough = tolerance * dot_product(self.residual, self.residual, count) + 1e-30
        cdef double size = 1, before, length
        for index in range(count):
            self.solution[index] = self.direction[index] = 0
        for _ in range(4 * count):
            if not dot_product(self.residual, self.residual, count) > enough:
                break
            for index in range(count):
                self.image[index] = self.residual[index] / self.diagonal[index]
            before, size = size, dot_product(self.residual, self.image, count)
            for index in range(count):
                self.direction[index] = self.image[index] + size / before * self.direction[index]
            self.bend_direction()
            length = size / dot_product(self.direction, self.image, count)
            for index in range(count):
                self.solution[index] += length * self.direction[index]
                self.residual[index] -= length * self.image[index]

    cdef void bend_direction(self) noexcept nogil:
        """`image` becomes the curvature times `direction`."""
        cdef Py_ssize_t index
        cdef Meeting* meeting
        for index in range(self.count):
            self.image[index] = self.diagonal[index] * self.direction[index]
        for index in range(self.meeting_count):
            meeting = self.meetings + index
            self.image[meeting.first] -= meeting.weight * self.direction[meeting.second]
            self.image[meeting.second] -= meeting.weight * self.direction[meeting.first]

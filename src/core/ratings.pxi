# The algebra of ratings: strengths with a normal prior about 0, fitted to what pairs have scored.

cimport cython
from libc.math cimport exp, fabs, sqrt
from libc.stdint cimport uint64_t

# What the doubt about other rivals adds to that about a lead. benchmarks/calibration.py checks it.
cdef double RIVALS_DOUBT = 1.12


cdef struct Meeting:
    int first
    int second
    double sets
    double leads  # of the first, summed over the sets
    double weight  # its part of the curvature, which has -weight off the diagonal
    double variance  # of the lead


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


cdef inline double mean_surplus(double lead, double variance, double* slope) noexcept nogil:
    """The mean chance to win, less one half, for a lead that is normal with this variance.

    It has no closed form. This one is right at a lead of 0 and far from it, and close between.
    """
    cdef double doubt = 0.393 + 0.107 / (1 + variance / 2)
    cdef double flattening = 1 / sqrt(1 + doubt * variance)
    cdef double bend = signed_share(4 * doubt * flattening * flattening / (1 + flattening) * lead)
    cdef double surplus = signed_share(lead - variance / 2 * bend) / 2
    slope[0] = (0.25 - surplus * surplus) * (1 - (1 - flattening) * (1 - bend * bend))
    return surplus


cdef inline double signed_share(double logit) noexcept nogil:
    """tanh(logit / 2), by a quicker call."""
    return 2 / (1 + exp(-logit)) - 1


cdef inline double random_sign(uint64_t sample, uint64_t first, uint64_t second) noexcept nogil:
    """It depends on its arguments alone, so the order of the meetings does not matter."""
    cdef uint64_t bits = (sample << 48 | first << 24 | second) * 0x9E3779B97F4A7C15ULL
    return 1 if mix64(bits) >> 63 else -1


@cython.final
cdef class StrengthFit:
    cdef bytearray meeting_block
    cdef bytearray vector_block
    cdef Meeting* meetings
    cdef Py_ssize_t meeting_count
    cdef Py_ssize_t count
    cdef double pace  # the part of a step that is taken
    cdef double* strength
    cdef double* last_step
    cdef double* prior
    cdef double* diagonal  # of the curvature: the negated Hessian of the log posterior
    cdef double* misfit
    cdef double* exposure
    cdef double* residual
    cdef double* solution
    cdef double* direction
    cdef double* image

    def __cinit__(self, Py_ssize_t count, meetings):
        cdef Meeting* meeting
        if not 0 <= count <= 1 << 15:
            raise ValueError("there may be up to 32,768 strengths")
        cdef tuple rows = tuple(meetings)  # a copy, which nothing can change meanwhile
        self.count = count
        self.vector_block = bytearray(10 * count * sizeof(double))
        self.strength = doubles_in(self.vector_block)
        self.prior = self.strength + count
        self.diagonal = self.prior + count
        self.misfit = self.diagonal + count
        self.exposure = self.misfit + count
        self.residual = self.exposure + count
        self.solution = self.residual + count
        self.direction = self.solution + count
        self.image = self.direction + count
        self.last_step, self.pace = self.image + count, 1
        self.meeting_block = bytearray(len(rows) * sizeof(Meeting))
        self.meetings = <Meeting*><char*>self.meeting_block
        for row in rows:
            meeting = self.meetings + self.meeting_count
            meeting.first, meeting.second, meeting.sets, meeting.leads = row
            if not 0 <= meeting.first < meeting.second < count:
                raise ValueError("a meeting needs two entrants, the lower number first")
            self.meeting_count += 1

    def step_logistic(self, priors, double worth):
        cdef Py_ssize_t index
        cdef double longest = 0
        self.take(priors, self.prior)
        self.measure_slopes(worth)
        self.solve(1e-4)
        # After one-sided games, whole steps would swing to and fro for ever.
        if dot_product(self.solution, self.last_step, self.count) < 0:
            self.pace = max(0.1, self.pace / 2)
        else:
            self.pace = min(1.0, self.pace * 1.1)
        for index in range(self.count):
            longest = max(longest, fabs(self.solution[index]))
            self.last_step[index] = self.solution[index]
        for index in range(self.count):
            # The curvature holds only nearby, so a long step is cut short.
            self.strength[index] += self.pace * self.solution[index] / max(1.0, longest / 2)
        return longest

    def fit_linear(self, priors, information, double worth, sums):
        cdef Py_ssize_t index
        cdef Meeting* meeting
        cdef double lead, square
        self.take(priors, self.prior)
        self.take(information, self.diagonal)
        self.take(sums, self.residual)
        for index in range(self.count):
            self.diagonal[index] += self.prior[index]
            self.misfit[index] = self.exposure[index] = 0
        for index in range(self.meeting_count):
            self.meetings[index].weight = worth * self.meetings[index].sets
        self.solve(1e-20)
        for index in range(self.count):
            self.strength[index] = self.solution[index]
        for index in range(self.meeting_count):
            meeting = self.meetings + index
            lead = self.strength[meeting.first] - self.strength[meeting.second]
            square = lead * lead + self.variance_of_lead(meeting, self.diagonal)
            self.add_misfit(meeting, meeting.sets * square - 2 * lead * meeting.leads, meeting.sets)

    def strengths(self):
        return self.listed(self.strength)

    def information(self):
        return self.listed(self.diagonal)

    def misfits(self):
        return self.listed(self.misfit)

    def exposures(self):
        return self.listed(self.exposure)

    def covariances(self, weights):
        self.take(weights, self.residual)
        self.solve(1e-20)
        return self.listed(self.solution)

    def rough_variances(self):
        cdef Py_ssize_t index
        cdef Meeting* meeting
        cdef double square
        for index in range(self.count):
            self.image[index] = self.diagonal[index]
        for index in range(self.meeting_count):
            meeting = self.meetings + index
            square = meeting.weight * meeting.weight
            self.image[meeting.first] -= square / self.diagonal[meeting.second]
            self.image[meeting.second] -= square / self.diagonal[meeting.first]
        for index in range(self.count):
            self.image[index] = 1 / max(self.image[index], self.prior[index])
        return self.listed(self.image)

    def sampled_errors(self, uint64_t sample):
        cdef Py_ssize_t index
        cdef Meeting* meeting
        cdef double push
        for index in range(self.count):
            self.residual[index] = sqrt(self.prior[index]) * random_sign(sample, index, index)
        for index in range(self.meeting_count):
            meeting = self.meetings + index
            push = sqrt(meeting.weight) * random_sign(sample, meeting.first, meeting.second)
            self.residual[meeting.first] += push
            self.residual[meeting.second] -= push
        self.solve(1e-6)
        for index in range(self.count):
            self.direction[index] = self.solution[index]
        self.bend_direction()
        for index in range(self.count):
            self.solution[index] -= self.image[index] / self.diagonal[index]
        return self.listed(self.solution)

    def variances(self):
        cdef Py_ssize_t count = self.count, row, column, index
        cdef bytearray block = bytearray(count * count * sizeof(double))
        cdef double* factor = doubles_in(block)  # Cholesky's, in the lower triangle
        cdef double* inverse = self.image  # a column of its inverse, from the diagonal down
        cdef double* own
        cdef double rest
        for index in range(self.meeting_count):
            column, row = self.meetings[index].first, self.meetings[index].second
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
        return self.listed(self.solution)

    cdef list listed(self, const double* vector):
        return [vector[index] for index in range(self.count)]

    cdef take(self, values, double* vector):
        cdef Py_ssize_t index
        cdef list copy = list(values)
        if len(copy) != self.count:
            raise ValueError("there must be one value for each strength")
        for index in range(self.count):
            vector[index] = copy[index]

    cdef double variance_of_lead(
        self, const Meeting* meeting, const double* diagonal
    ) noexcept nogil:
        cdef double first = diagonal[meeting.first], second = diagonal[meeting.second]
        cdef double determinant = first * second - meeting.weight * meeting.weight
        if not determinant > 0:
            return 0
        return RIVALS_DOUBT * (first + second - 2 * meeting.weight) / determinant

    cdef void add_misfit(
        self, const Meeting* meeting, double misfit, double exposure
    ) noexcept nogil:
        self.misfit[meeting.first] += misfit
        self.misfit[meeting.second] += misfit
        self.exposure[meeting.first] += exposure
        self.exposure[meeting.second] += exposure

    cdef void measure_slopes(self, double worth) noexcept nogil:
        """Puts the gradient in `residual`, and brings the curvature up to date.

        Each chance is averaged over the doubt about the lead. So the steps end at the posterior's
        mean, and not at its mode, which lies too near 0 when games are few or one-sided.
        """
        cdef Py_ssize_t index
        cdef Meeting* meeting
        cdef double* earlier = self.image  # the diagonal
        cdef double lead, change, expected, slope, surprise, square
        for index in range(self.count):
            earlier[index] = self.diagonal[index]
            self.residual[index] = -self.prior[index] * self.strength[index]
            self.diagonal[index] = self.prior[index]
            self.misfit[index] = self.exposure[index] = 0
        for index in range(self.meeting_count):
            meeting = self.meetings + index
            lead = self.strength[meeting.first] - self.strength[meeting.second]
            change = self.variance_of_lead(meeting, earlier) - meeting.variance
            meeting.variance += self.pace * change
            expected = mean_surplus(lead, meeting.variance, &slope)
            surprise = worth * (meeting.leads - meeting.sets * expected)
            meeting.weight = worth * meeting.sets * slope
            self.residual[meeting.first] += surprise
            self.residual[meeting.second] -= surprise
            self.diagonal[meeting.first] += meeting.weight
            self.diagonal[meeting.second] += meeting.weight
            square = meeting.sets * (0.25 - slope)
            self.add_misfit(meeting, square - 2 * expected * meeting.leads, meeting.sets * slope)

    cdef void solve(self, double tolerance) noexcept nogil:
        """Divides `residual` by the curvature, by preconditioned conjugate gradients."""
        cdef Py_ssize_t index, count = self.count
        cdef double enough = tolerance * dot_product(self.residual, self.residual, count)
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

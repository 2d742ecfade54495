# The network's weights: reading their file into the tables that scoring uses.

from libc.string cimport memcpy


cdef enum:
    MOST_BYTE_WEIGHT = 64  # four products must fit in 16 bits

cdef bytes WEIGHTS_HEADER = b"bomber u3t net 2"


cdef struct StoredByteLayer:
    int8_t weights[SECOND][LANES]
    int32_t bias[SECOND]


cdef struct StoredThird:
    int16_t weights[THIRD][SECOND]
    int32_t bias[THIRD]


cdef struct StoredLast:
    int16_t weights[OUTPUTS][THIRD]
    int32_t bias[OUTPUTS]


cdef struct StoredNetwork:
    StoredByteLayer second[HEADS]
    StoredByteLayer contexts[CONTEXTS]
    StoredThird third[HEADS]
    StoredLast last[HEADS]
    int16_t moves[1 + MOVE_FEATURES][SECOND]
    int16_t features[FEATURES][LANES]


cdef struct U3tTables:
    U3tHead heads[HEADS]
    U3tByteLayer contexts[CONTEXTS]  # for rating moves
    int16_t moves[1 + MOVE_FEATURES][SECOND]  # a U3tMoveWeights
    int16_t features[FEATURES][LANES]
    int16_t* rows  # the sum of a shape's features in each slot; see shape_row
    size_t shapes
    U3tPath path
    # Patterns with the same features are one shape. Swapping the sides flips its lowest bit.
    uint16_t shape_of[PATTERNS]
    uint8_t state_of[PATTERNS]


cdef inline int16_t* shape_row(const U3tTables* net, size_t shape, size_t slot) noexcept nogil:
    """The two views of a board are used together, so they lie side by side."""
    return net.rows + (slot * net.shapes + shape) * LANES


cdef int read_byte_layer(U3tByteLayer* layer, const StoredByteLayer* stored, bint plain) except -1:
    cdef int unit, lane, place, weight
    memcpy(layer.bias, stored.bias, sizeof(stored.bias))
    for unit in range(SECOND):
        for lane in range(LANES):
            weight = stored.weights[unit][lane]
            if abs(weight) > MOST_BYTE_WEIGHT:
                raise ValueError("a weight of a second layer or a context is outside -64 to 64")
            if plain:
                layer.plain[unit][lane] = weight
            else:  # vectors pack eight of the mover's inputs, then eight of the waiter's
                place = lane % (LANES // 2) // 8 * 16 + lane // (LANES // 2) * 8 + lane % 8
                layer.fours[place // 4][unit][place % 4] = weight
    return 0


cdef int read_layers(U3tTables* net, const StoredNetwork* stored, bint plain) except -1:
    cdef int index, unit, source, weight
    cdef U3tHead* head
    for index in range(CONTEXTS):
        read_byte_layer(&net.contexts[index], &stored.contexts[index], plain)
    for index in range(HEADS):
        head = &net.heads[index]
        read_byte_layer(&head.second, &stored.second[index], plain)
        for unit in range(THIRD):
            for source in range(SECOND):
                weight = stored.third[index].weights[unit][source]
                if plain:
                    head.plain[unit][source] = weight
                else:
                    head.pairs[source // 2][unit][source % 2] = weight
        memcpy(head.third_bias, stored.third[index].bias, sizeof(head.third_bias))
        memcpy(head.last, stored.last[index].weights, sizeof(head.last))
        memcpy(head.last_bias, stored.last[index].bias, sizeof(head.last_bias))
    memcpy(net.moves, stored.moves, sizeof(net.moves))
    memcpy(net.features, stored.features, sizeof(net.features))
    return 0


cdef bytes shape_features(unsigned own, unsigned other):
    cdef uint16_t features[MOST_IN_SLOT]
    return (<char*>features)[:2 * slot_features(own, other, features)]


cdef list find_shapes(U3tTables* net):
    """Fill `shape_of` and `state_of`, and give each shape's features."""
    cdef unsigned own, other, number
    cdef dict numbers = {}
    cdef list shapes = []
    for own in range(512):
        for other in range(own + 1):
            if own & other:
                continue
            shape = shape_features(own, other)
            if shape not in numbers:
                twin = shape_features(other, own)
                numbers[twin], numbers[shape] = len(shapes) + 1, len(shapes)
                shapes += shape, twin
            number = numbers[shape]
            net.shape_of[pattern_of(own, other)] = number
            net.shape_of[pattern_of(other, own)] = number ^ 1
            net.state_of[pattern_of(own, other)] = board_state(own, other)
            net.state_of[pattern_of(other, own)] = board_state(other, own)
    net.shapes = len(shapes)
    return shapes


cdef void fold_shapes(U3tTables* net, list shapes):
    cdef const int16_t* rows[MOST_IN_SLOT]
    cdef const uint16_t* features
    cdef int slot, number, index, count
    cdef bytes shape
    for slot in range(SLOTS):
        for number, shape in enumerate(shapes):
            features, count = <uint16_t*><char*>shape, len(shape) // 2
            for index in range(count):
                rows[index] = net.features[slot * SLOT_FEATURES + features[index]]
            u3t_sum_rows(shape_row(net, number, slot), rows, count)

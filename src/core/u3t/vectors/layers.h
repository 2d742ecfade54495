/* The network's layers as they lie in memory, and the arithmetic that every path shares. */

#include <stdint.h>
#include <string.h>

#define U3T_LANES 64
#define U3T_SECOND 32
#define U3T_THIRD 16
#define U3T_OUTPUTS 3
#define U3T_IN_MOVE 4
#define U3T_MOST_LANE 1020 /* 1024 is 1.0, but a product must fit in a signed byte */
#define U3T_MOST_UNIT 1024
#define U3T_MOST_MOVE_LANE 4096

#define U3T_INLINE static inline __attribute__((always_inline))
#define U3T_UNROLL _Pragma("GCC unroll 32")
#define U3T_LINE __attribute__((aligned(64)))
/* Makes the compiler read an array from memory again, where broadcasts cost nothing. */
#define U3T_IN_MEMORY(array) __asm__("" : "+m"(array))

/* The portable path reads `plain`. The others take a few inputs at a time for every unit. */
typedef struct {
    int32_t bias[U3T_SECOND];
    union {
        int16_t plain[U3T_SECOND][U3T_LANES];
        int8_t fours[U3T_LANES / 4][U3T_SECOND][4];
    };
} U3T_LINE U3tByteLayer;

typedef struct {
    int32_t third_bias[U3T_THIRD];
    union {
        int16_t plain[U3T_THIRD][U3T_SECOND];
        int16_t pairs[U3T_SECOND / 2][U3T_THIRD][2];
    };
    int16_t last[U3T_OUTPUTS][U3T_THIRD];
    int32_t last_bias[U3T_OUTPUTS];
    U3tByteLayer second;
} U3T_LINE U3tHead;

/* What scoring a node leaves, for its children and for rating its moves. */
typedef struct {
    int16_t views[2][U3T_LANES]; /* the sums over the nine boards: the mover's, the waiter's */
    int8_t inputs[U3T_LANES];    /* in the order that the path likes */
    int32_t outputs[U3T_OUTPUTS];
} U3T_LINE U3tSums;

/* One step of the sums. Each pair is the mover's view, then the waiter's. */
typedef struct {
    const int16_t *before[2], *removed[2], *added[2];
    const int16_t *grid;          /* both views; this and the next two are not kept in the sums */
    const int16_t *forced, *turn; /* seen by the mover alone */
} U3tStep;

typedef struct {
    int16_t last[U3T_SECOND];
    int16_t rows[][U3T_SECOND];
} U3T_LINE U3tMoveWeights;

typedef struct {
    const char *name;
    int32_t (*score)(const U3tHead *, const U3tStep *, U3tSums *);
    void (*rate_moves)(const U3tByteLayer *, const U3tMoveWeights *, const U3tSums *,
                       const uint16_t *features, int count, int32_t *logits);
} U3tPath;

U3T_INLINE int16_t u3t_clipped(int16_t value, int16_t low, int16_t high) {
    value = value < low ? low : value;
    return value > high ? high : value;
}

/* Kept as a loop, which is the form in which compilers see a dot product. */
U3T_INLINE int32_t u3t_dot(const int16_t *left, const int16_t *right, int count) {
    int32_t total = 0;
    _Pragma("GCC unroll 8")
    for (int i = 0; i < count; i++)
        total += left[i] * right[i];
    return total;
}

U3T_INLINE int32_t u3t_last_layer(const U3tHead *head, const int16_t *third, U3tSums *sums) {
    for (int output = 0; output < U3T_OUTPUTS; output++)
        sums->outputs[output] =
            head->last_bias[output] + u3t_dot(third, head->last[output], U3T_THIRD);
    return sums->outputs[0];
}

U3T_INLINE void u3t_rate_in_context(const int16_t *context, const U3tMoveWeights *weights,
                                    const uint16_t *features, int count, int32_t *logits) {
    for (int move = 0; move < count; move++, features += U3T_IN_MOVE) {
        const int16_t *a = weights->rows[features[0]], *b = weights->rows[features[1]];
        const int16_t *c = weights->rows[features[2]], *d = weights->rows[features[3]];
        int32_t total = 0;
        for (int i = 0; i < U3T_SECOND; i++)
            total += weights->last[i]
                     * u3t_clipped(context[i] + a[i] + b[i] + c[i] + d[i], 0, U3T_MOST_MOVE_LANE);
        logits[move] = total;
    }
}

static void u3t_sum_rows(int16_t *sums, const int16_t **rows, int count) {
    typedef int16_t Eight __attribute__((vector_size(16), aligned(2), may_alias));
    Eight total[U3T_LANES / 8] = {0};
    for (int row = 0; row < count; row++)
        U3T_UNROLL
        for (int i = 0; i < U3T_LANES / 8; i++)
            total[i] += ((const Eight *)rows[row])[i];
    memcpy(sums, total, sizeof(total));
}

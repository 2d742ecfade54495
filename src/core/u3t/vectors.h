/* The network's arithmetic in AVX2. arithmetic.pxi defines it; the results are the same. */

#include <stdint.h>

#define U3T_LANES 64
#define U3T_SECOND 32
#define U3T_THIRD 16

/* The layers after the sums, in the order of the weights file. */
typedef struct {
    int8_t second[U3T_LANES / 4][U3T_SECOND][4];
    int32_t second_bias[U3T_SECOND];
    int16_t third[U3T_SECOND / 2][U3T_THIRD][2];
    int32_t third_bias[U3T_THIRD];
    int16_t last[U3T_THIRD];
    int32_t last_bias[8]; /* only the first counts; the rest keep heads on cache lines */
} U3tHead;

/* One step of the sums. Each pair is the mover's view, then the waiter's. */
typedef struct {
    int16_t *sums;
    const int16_t *before[2], *removed[2], *added[2];
    const int16_t *forced, *turn; /* seen by the mover alone, and not kept in the sums */
} U3tStep;

#if defined(__x86_64__)
#include <immintrin.h>

#define U3T_AVX2 __attribute__((target("avx2")))
/* GCC would turn a loop that only copies into half-width moves, which stall the next load. */
#define U3T_UNROLL _Pragma("GCC unroll 16")
#define U3T_LOAD(from, index) _mm256_loadu_si256((const __m256i *)(from) + (index))
#define U3T_STORE(to, index, value) _mm256_storeu_si256((__m256i *)(to) + (index), value)

#ifdef _WIN32
int u3t_has_avx2(void); /* in system/windows.c */
#else
static int u3t_has_avx2(void) { return __builtin_cpu_supports("avx2"); }
#endif

U3T_AVX2 static void u3t_sum_avx2(int16_t *sums, const int16_t **rows, int count) {
    __m256i total[U3T_LANES / 16] = {0};
    for (int row = 0; row < count; row++)
        for (int i = 0; i < U3T_LANES / 16; i++)
            total[i] = _mm256_add_epi16(total[i], U3T_LOAD(rows[row], i));
    U3T_UNROLL
    for (int i = 0; i < U3T_LANES / 16; i++)
        U3T_STORE(sums, i, total[i]);
}

/* A negative `right` is left for the packing to clip. */
U3T_AVX2 static inline __m256i u3t_product(__m256i left, __m256i right) {
    const __m256i one = _mm256_set1_epi16(1016);
    left = _mm256_max_epi16(_mm256_min_epi16(left, one), _mm256_setzero_si256());
    return _mm256_mulhrs_epi16(_mm256_slli_epi16(left, 2), _mm256_min_epi16(right, one));
}

/* Sixteen 32-bit sums, shifted and clipped to 0..1024, in order. */
U3T_AVX2 static inline __m256i u3t_activate(__m256i low, __m256i high, int shift) {
    __m256i packed = _mm256_packus_epi32(_mm256_srai_epi32(low, shift),
                                         _mm256_srai_epi32(high, shift));
    return _mm256_permute4x64_epi64(_mm256_min_epu16(packed, _mm256_set1_epi16(1024)), 0xD8);
}

U3T_AVX2 static int32_t u3t_output_avx2(const U3tHead *head, const U3tStep *step) {
    enum { HALF = U3T_LANES / 32 };
    __m256i lanes[4 * HALF];
    int32_t inputs[U3T_LANES / 4], hidden[U3T_SECOND / 2];
    for (int view = 0; view < 2; view++)
        for (int i = 0; i < 2 * HALF; i++)
            lanes[2 * HALF * view + i] = _mm256_add_epi16(
                _mm256_sub_epi16(U3T_LOAD(step->before[view], i), U3T_LOAD(step->removed[view], i)),
                U3T_LOAD(step->added[view], i));
    int16_t *sums = step->sums;
    const int16_t *forced = step->forced, *turn = step->turn;
    U3T_UNROLL
    for (int i = 0; i < 4 * HALF; i++)
        U3T_STORE(sums, i, lanes[i]);
    for (int i = 0; i < 2 * HALF; i++)
        lanes[i] = _mm256_add_epi16(lanes[i],
                                    _mm256_add_epi16(U3T_LOAD(forced, i), U3T_LOAD(turn, i)));
    for (int i = 0; i < HALF; i++) {
        __m256i packed = _mm256_packus_epi16(u3t_product(lanes[i], lanes[HALF + i]),
                                             u3t_product(lanes[2 * HALF + i], lanes[3 * HALF + i]));
        U3T_STORE(inputs, i, packed);
    }
    /* Broadcasts from memory are free; the shuffles that compilers prefer are not. */
    __asm__("" : "+m"(inputs));

    __m256i second[4];
    U3T_UNROLL
    for (int i = 0; i < 4; i++)
        second[i] = U3T_LOAD(head->second_bias, i);
#pragma GCC unroll 2
    for (int group = 0; group < U3T_LANES / 4; group += 2)
        for (int i = 0; i < 4; i++) {
            __m256i sums = _mm256_add_epi16(
                _mm256_maddubs_epi16(_mm256_set1_epi32(inputs[group]),
                                     U3T_LOAD(head->second[group], i)),
                _mm256_maddubs_epi16(_mm256_set1_epi32(inputs[group + 1]),
                                     U3T_LOAD(head->second[group + 1], i)));
            second[i] = _mm256_add_epi32(second[i], _mm256_madd_epi16(sums, _mm256_set1_epi16(1)));
        }
    U3T_STORE(hidden, 0, u3t_activate(second[0], second[1], 3));
    U3T_STORE(hidden, 1, u3t_activate(second[2], second[3], 3));
    __asm__("" : "+m"(hidden));

    __m256i third[2] = {U3T_LOAD(head->third_bias, 0), U3T_LOAD(head->third_bias, 1)};
#pragma GCC unroll 4
    for (int pair = 0; pair < U3T_SECOND / 2; pair++)
        for (int i = 0; i < 2; i++)
            third[i] = _mm256_add_epi32(third[i], _mm256_madd_epi16(_mm256_set1_epi32(hidden[pair]),
                                                                    U3T_LOAD(head->third[pair], i)));

    __m256i last = _mm256_madd_epi16(u3t_activate(third[0], third[1], 10), U3T_LOAD(head->last, 0));
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(last), _mm256_extracti128_si256(last, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1));
    return _mm_cvtsi128_si32(sum) + head->last_bias[0];
}

#else
#define u3t_has_avx2() 0
#define u3t_sum_avx2(sums, rows, count) ((void)0)
#define u3t_output_avx2(head, step) 0
#endif

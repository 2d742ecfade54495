/* What portable.h defines, in AVX2. */

#define U3T_AVX2 __attribute__((target("avx2")))
#define U3T_LOAD_256(from, index) _mm256_loadu_si256((const __m256i *)(from) + (index))
#define U3T_STORE_256(to, index, value) _mm256_storeu_si256((__m256i *)(to) + (index), value)

U3T_AVX2 U3T_INLINE int32_t u3t_total_avx2(__m256i parts) {
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(parts), _mm256_extracti128_si256(parts, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xB1)));
}

U3T_AVX2 U3T_INLINE __m256i u3t_clipped_avx2(__m256i units, int16_t most) {
    return _mm256_max_epi16(_mm256_min_epi16(units, _mm256_set1_epi16(most)),
                            _mm256_setzero_si256());
}

/* Sixteen 32-bit totals, shifted and saturated to 16 bits, in order. */
U3T_AVX2 U3T_INLINE __m256i u3t_narrowed_avx2(__m256i low, __m256i high, int shift) {
    return _mm256_permute4x64_epi64(
        _mm256_packs_epi32(_mm256_srai_epi32(low, shift), _mm256_srai_epi32(high, shift)), 0xD8);
}

/* A negative `right` is left for the packing to clip. */
U3T_AVX2 U3T_INLINE __m256i u3t_product_avx2(__m256i left, __m256i right) {
    return _mm256_mulhrs_epi16(_mm256_slli_epi16(u3t_clipped_avx2(left, U3T_MOST_LANE), 2),
                               _mm256_min_epi16(right, _mm256_set1_epi16(U3T_MOST_LANE)));
}

U3T_INLINE int32_t u3t_word(const void *from, int index) {
    int32_t word;
    memcpy(&word, (const char *)from + 4 * index, 4);
    return word;
}

U3T_AVX2 U3T_INLINE void u3t_byte_layer_avx2(const U3tByteLayer *layer, const int8_t *inputs,
                                             __m256i *units) {
    __m256i totals[4];
    U3T_UNROLL
    for (int i = 0; i < 4; i++)
        totals[i] = U3T_LOAD_256(layer->bias, i);
#pragma GCC unroll 2
    for (int four = 0; four < U3T_LANES / 4; four += 2)
        for (int i = 0; i < 4; i++) {
            __m256i pairs = _mm256_add_epi16(
                _mm256_maddubs_epi16(_mm256_set1_epi32(u3t_word(inputs, four)),
                                     U3T_LOAD_256(layer->fours[four], i)),
                _mm256_maddubs_epi16(_mm256_set1_epi32(u3t_word(inputs, four + 1)),
                                     U3T_LOAD_256(layer->fours[four + 1], i)));
            totals[i] = _mm256_add_epi32(totals[i], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
        }
    units[0] = u3t_narrowed_avx2(totals[0], totals[1], 3);
    units[1] = u3t_narrowed_avx2(totals[2], totals[3], 3);
}

U3T_AVX2 U3T_INLINE int32_t u3t_last_layer_avx2(const U3tHead *head, __m256i third, U3tSums *sums) {
    int32_t outputs[U3T_OUTPUTS];
    U3T_UNROLL
    for (int i = 0; i < U3T_OUTPUTS; i++) {
        __m256i parts = _mm256_madd_epi16(third, U3T_LOAD_256(head->last, i));
        sums->outputs[i] = outputs[i] = head->last_bias[i] + u3t_total_avx2(parts);
    }
    return outputs[0];
}

U3T_AVX2 static int32_t u3t_score_avx2(const U3tHead *head, const U3tStep *step, U3tSums *sums) {
    const U3tStep rows = *step;
    __m256i lanes[8], second[2];
    U3T_UNROLL
    for (int i = 0; i < 8; i++) {
        lanes[i] = _mm256_add_epi16(_mm256_sub_epi16(U3T_LOAD_256(rows.before[i / 4], i % 4),
                                                     U3T_LOAD_256(rows.removed[i / 4], i % 4)),
                                    U3T_LOAD_256(rows.added[i / 4], i % 4));
        U3T_STORE_256(sums->views, i, lanes[i]);
        lanes[i] = _mm256_add_epi16(lanes[i], U3T_LOAD_256(rows.grid, i));
    }
    U3T_UNROLL
    for (int i = 0; i < 4; i++)
        lanes[i] = _mm256_add_epi16(
            lanes[i], _mm256_add_epi16(U3T_LOAD_256(rows.forced, i), U3T_LOAD_256(rows.turn, i)));
    U3T_UNROLL
    for (int i = 0; i < 2; i++)
        U3T_STORE_256(sums->inputs, i,
                      _mm256_packus_epi16(u3t_product_avx2(lanes[i], lanes[2 + i]),
                                          u3t_product_avx2(lanes[4 + i], lanes[6 + i])));
    U3T_IN_MEMORY(sums->inputs);

    u3t_byte_layer_avx2(&head->second, sums->inputs, second);
    for (int i = 0; i < 2; i++)
        second[i] = u3t_clipped_avx2(second[i], U3T_MOST_UNIT);
    U3T_IN_MEMORY(second);

    __m256i third[2] = {U3T_LOAD_256(head->third_bias, 0), U3T_LOAD_256(head->third_bias, 1)};
#pragma GCC unroll 4
    for (int pair = 0; pair < U3T_SECOND / 2; pair++)
        for (int i = 0; i < 2; i++)
            third[i] = _mm256_add_epi32(
                third[i], _mm256_madd_epi16(_mm256_set1_epi32(u3t_word(second, pair)),
                                            U3T_LOAD_256(head->pairs[pair], i)));
    __m256i units = u3t_clipped_avx2(u3t_narrowed_avx2(third[0], third[1], 10), U3T_MOST_UNIT);
    return u3t_last_layer_avx2(head, units, sums);
}

U3T_AVX2 static void u3t_rate_moves_avx2(const U3tByteLayer *layer, const U3tMoveWeights *weights,
                                         const U3tSums *sums, const uint16_t *features, int count,
                                         int32_t *logits) {
    int16_t context[U3T_SECOND];
    __m256i units[2];
    u3t_byte_layer_avx2(layer, sums->inputs, units);
    for (int i = 0; i < 2; i++)
        U3T_STORE_256(context, i, units[i]);
    u3t_rate_in_context(context, weights, features, count, logits);
}

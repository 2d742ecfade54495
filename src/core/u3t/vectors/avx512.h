/* What portable.h defines, in AVX-512 with VNNI. */

#define U3T_AVX512 __attribute__((target("avx2,avx512f,avx512bw,avx512vl,avx512vnni")))
#define U3T_LOAD_512(from, index) _mm512_loadu_si512((const __m512i *)(from) + (index))
#define U3T_CHAINS 4 /* sums that are kept apart, since each step waits for the one before */

U3T_AVX512 U3T_INLINE __m512i u3t_clipped_avx512(__m512i units, int16_t most) {
    return _mm512_max_epi16(_mm512_min_epi16(units, _mm512_set1_epi16(most)),
                            _mm512_setzero_si512());
}

U3T_AVX512 U3T_INLINE __m512i u3t_joined_avx512(const __m512i *chains) {
    return _mm512_add_epi32(_mm512_add_epi32(chains[0], chains[1]),
                            _mm512_add_epi32(chains[2], chains[3]));
}

/* A negative `right` is left for the packing to clip. */
U3T_AVX512 U3T_INLINE __m512i u3t_product_avx512(__m512i left, __m512i right) {
    return _mm512_mulhrs_epi16(_mm512_slli_epi16(u3t_clipped_avx512(left, U3T_MOST_LANE), 2),
                               _mm512_min_epi16(right, _mm512_set1_epi16(U3T_MOST_LANE)));
}

/* The units come out as packing leaves them: four of the first sixteen, then four of the rest. */
U3T_AVX512 U3T_INLINE __m512i u3t_byte_layer_avx512(const U3tByteLayer *layer,
                                                    const int8_t *inputs) {
    __m512i chains[2][U3T_CHAINS] = {{U3T_LOAD_512(layer->bias, 0)},
                                     {U3T_LOAD_512(layer->bias, 1)}};
    U3T_UNROLL
    for (int four = 0; four < U3T_LANES / 4; four++)
        U3T_UNROLL
        for (int i = 0; i < 2; i++)
            chains[i][four % U3T_CHAINS] = _mm512_dpbusd_epi32(
                chains[i][four % U3T_CHAINS], _mm512_set1_epi32(u3t_word(inputs, four)),
                U3T_LOAD_512(layer->fours[four], i));
    return _mm512_packs_epi32(_mm512_srai_epi32(u3t_joined_avx512(chains[0]), 3),
                              _mm512_srai_epi32(u3t_joined_avx512(chains[1]), 3));
}

U3T_AVX512 static int32_t u3t_score_avx512(const U3tHead *head, const U3tStep *step,
                                           U3tSums *sums) {
    const U3tStep rows = *step;
    __m512i lanes[4];
    U3T_UNROLL
    for (int i = 0; i < 4; i++) {
        lanes[i] = _mm512_add_epi16(_mm512_sub_epi16(U3T_LOAD_512(rows.before[i / 2], i % 2),
                                                     U3T_LOAD_512(rows.removed[i / 2], i % 2)),
                                    U3T_LOAD_512(rows.added[i / 2], i % 2));
        _mm512_storeu_si512((__m512i *)sums->views + i, lanes[i]);
        lanes[i] = _mm512_add_epi16(lanes[i], U3T_LOAD_512(rows.grid, i));
    }
    U3T_UNROLL
    for (int i = 0; i < 2; i++)
        lanes[i] = _mm512_add_epi16(
            lanes[i], _mm512_add_epi16(U3T_LOAD_512(rows.forced, i), U3T_LOAD_512(rows.turn, i)));
    _mm512_storeu_si512(sums->inputs, _mm512_packus_epi16(u3t_product_avx512(lanes[0], lanes[1]),
                                                          u3t_product_avx512(lanes[2], lanes[3])));
    U3T_IN_MEMORY(sums->inputs);

    __m512i second =
        u3t_clipped_avx512(u3t_byte_layer_avx512(&head->second, sums->inputs), U3T_MOST_UNIT);
    U3T_IN_MEMORY(second);

    __m512i chains[U3T_CHAINS] = {U3T_LOAD_512(head->third_bias, 0)};
    U3T_UNROLL
    for (int pair = 0; pair < U3T_SECOND / 2; pair++) {
        int place = pair % 8 / 2 * 4 + pair / 8 * 2 + pair % 2;
        chains[pair % U3T_CHAINS] =
            _mm512_dpwssd_epi32(chains[pair % U3T_CHAINS], U3T_LOAD_512(head->pairs[pair], 0),
                                _mm512_set1_epi32(u3t_word(&second, place)));
    }
    __m256i units = u3t_clipped_avx2(
        _mm512_cvtsepi32_epi16(_mm512_srai_epi32(u3t_joined_avx512(chains), 10)), U3T_MOST_UNIT);
    return u3t_last_layer_avx2(head, units, sums);
}

U3T_AVX512 static void u3t_rate_moves_avx512(const U3tByteLayer *layer,
                                             const U3tMoveWeights *weights, const U3tSums *sums,
                                             const uint16_t *features, int count, int32_t *logits) {
    const __m512i last = U3T_LOAD_512(weights->last, 0);
    const __m512i context = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7),
                                                     u3t_byte_layer_avx512(layer, sums->inputs));
    for (int move = 0; move < count; move++) {
        __m512i units = context;
        U3T_UNROLL
        for (int i = 0; i < U3T_IN_MOVE; i++)
            units = _mm512_add_epi16(units, U3T_LOAD_512(weights->rows[*features++], 0));
        logits[move] = _mm512_reduce_add_epi32(
            _mm512_madd_epi16(u3t_clipped_avx512(units, U3T_MOST_MOVE_LANE), last));
    }
}

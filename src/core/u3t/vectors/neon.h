/* What portable.h defines, in NEON, with and without the dot-product instructions. */

#include <arm_neon.h>

/* Written out, since compilers differ in what their own form of it asks of a function. */
#define U3T_DOT(totals, weights, inputs, lane)                                                     \
    __asm__(U3T_ALLOW_DOT "sdot %0.4s, %1.16b, %2.4b[" #lane "]"                                   \
            : "+w"(totals)                                                                         \
            : "w"(weights), "w"(inputs))
#if defined(__ARM_FEATURE_DOTPROD)
#define U3T_DOTPROD
#define U3T_ALLOW_DOT
#elif defined(__clang__)
#define U3T_DOTPROD __attribute__((target("dotprod")))
#define U3T_ALLOW_DOT
#else /* GCC inlines nothing into a function of another `arch`, but its assembler needs one. */
#define U3T_DOTPROD __attribute__((target("+dotprod")))
#define U3T_ALLOW_DOT ".arch armv8.2-a+dotprod\n"
#endif

U3T_INLINE int16x8_t u3t_clipped_neon(int16x8_t units, int16_t most) {
    return vmaxq_s16(vminq_s16(units, vdupq_n_s16(most)), vdupq_n_s16(0));
}

/* Eight lanes of a view, which are also stepped in the sums. */
U3T_INLINE int16x8_t u3t_lanes_neon(const U3tStep *step, U3tSums *sums, int view, int lane) {
    int16x8_t lanes = vaddq_s16(
        vsubq_s16(vld1q_s16(step->before[view] + lane), vld1q_s16(step->removed[view] + lane)),
        vld1q_s16(step->added[view] + lane));
    vst1q_s16(sums->views[view] + lane, lanes);
    if (view == 0)
        lanes = vaddq_s16(lanes,
                          vaddq_s16(vld1q_s16(step->forced + lane), vld1q_s16(step->turn + lane)));
    return vaddq_s16(lanes, vld1q_s16(step->grid + view * U3T_LANES + lane));
}

U3T_INLINE void u3t_inputs_neon(const U3tStep *step, U3tSums *sums) {
    const U3tStep rows = *step;
    U3T_UNROLL
    for (int lane = 0; lane < U3T_LANES / 2; lane += 8) {
        uint8x8_t products[2];
        U3T_UNROLL
        for (int view = 0; view < 2; view++) {
            int16x8_t left = u3t_lanes_neon(&rows, sums, view, lane);
            int16x8_t right = u3t_lanes_neon(&rows, sums, view, U3T_LANES / 2 + lane);
            products[view] =
                vqmovun_s16(vqrdmulhq_s16(vshlq_n_s16(u3t_clipped_neon(left, U3T_MOST_LANE), 2),
                                          vminq_s16(right, vdupq_n_s16(U3T_MOST_LANE))));
        }
        vst1q_u8((uint8_t *)sums->inputs + 2 * lane, vcombine_u8(products[0], products[1]));
    }
}

U3T_INLINE void u3t_byte_layer_neon(const U3tByteLayer *layer, const int8_t *inputs,
                                    int16_t *units) {
    int32x4_t halves[U3T_SECOND / 2] = {0}; /* two for each unit */
    for (int four = 0; four < U3T_LANES / 4; four += 4) {
        int32x4_t words = vreinterpretq_s32_s8(vld1q_s8(inputs + 4 * four));
        int32x4_t repeated[4] = {vdupq_laneq_s32(words, 0), vdupq_laneq_s32(words, 1),
                                 vdupq_laneq_s32(words, 2), vdupq_laneq_s32(words, 3)};
        U3T_UNROLL
        for (int i = 0; i < U3T_SECOND / 4; i++) {
            int16x8_t low = vdupq_n_s16(0), high = low;
            U3T_UNROLL
            for (int word = 0; word < 4; word++) {
                int8x16_t weights = vld1q_s8(layer->fours[four + word][4 * i]);
                int8x16_t bytes = vreinterpretq_s8_s32(repeated[word]);
                low = vmlal_s8(low, vget_low_s8(weights), vget_low_s8(bytes));
                high = vmlal_high_s8(high, weights, bytes);
            }
            halves[2 * i] = vpadalq_s16(halves[2 * i], low);
            halves[2 * i + 1] = vpadalq_s16(halves[2 * i + 1], high);
        }
    }
    U3T_UNROLL
    for (int i = 0; i < U3T_SECOND / 4; i++) {
        int32x4_t totals = vpaddq_s32(halves[2 * i], halves[2 * i + 1]);
        vst1_s16(units + 4 * i, vqshrn_n_s32(vaddq_s32(totals, vld1q_s32(layer->bias + 4 * i)), 3));
    }
}

U3T_DOTPROD U3T_INLINE void u3t_byte_layer_dotprod(const U3tByteLayer *layer, const int8_t *inputs,
                                                   int16_t *units) {
    int32x4_t totals[U3T_SECOND / 4];
    U3T_UNROLL
    for (int i = 0; i < U3T_SECOND / 4; i++)
        totals[i] = vld1q_s32(layer->bias + 4 * i);
    for (int four = 0; four < U3T_LANES / 4; four += 4) {
        int8x16_t bytes = vld1q_s8(inputs + 4 * four);
        U3T_UNROLL
        for (int i = 0; i < U3T_SECOND / 4; i++) {
            U3T_DOT(totals[i], vld1q_s8(layer->fours[four][4 * i]), bytes, 0);
            U3T_DOT(totals[i], vld1q_s8(layer->fours[four + 1][4 * i]), bytes, 1);
            U3T_DOT(totals[i], vld1q_s8(layer->fours[four + 2][4 * i]), bytes, 2);
            U3T_DOT(totals[i], vld1q_s8(layer->fours[four + 3][4 * i]), bytes, 3);
        }
    }
    U3T_UNROLL
    for (int i = 0; i < U3T_SECOND / 8; i++)
        vst1q_s16(units + 8 * i,
                  vqshrn_high_n_s32(vqshrn_n_s32(totals[2 * i], 3), totals[2 * i + 1], 3));
}

U3T_INLINE int32_t u3t_last_layers_neon(const U3tHead *head, const int16_t *second, U3tSums *sums) {
    int16_t third[U3T_THIRD];
    int32x4_t halves[U3T_THIRD / 2] = {0}; /* two for each unit */
    for (int pair = 0; pair < U3T_SECOND / 2; pair += 4) {
        int32x4_t words =
            vreinterpretq_s32_s16(u3t_clipped_neon(vld1q_s16(second + 2 * pair), U3T_MOST_UNIT));
        int32x4_t repeated[4] = {vdupq_laneq_s32(words, 0), vdupq_laneq_s32(words, 1),
                                 vdupq_laneq_s32(words, 2), vdupq_laneq_s32(words, 3)};
        U3T_UNROLL
        for (int word = 0; word < 4; word++)
            U3T_UNROLL
            for (int i = 0; i < U3T_THIRD / 4; i++) {
                int16x8_t weights = vld1q_s16(head->pairs[pair + word][4 * i]);
                int16x8_t units = vreinterpretq_s16_s32(repeated[word]);
                halves[2 * i] =
                    vmlal_s16(halves[2 * i], vget_low_s16(weights), vget_low_s16(units));
                halves[2 * i + 1] = vmlal_high_s16(halves[2 * i + 1], weights, units);
            }
    }
    U3T_UNROLL
    for (int i = 0; i < U3T_THIRD / 4; i++) {
        int32x4_t totals = vpaddq_s32(halves[2 * i], halves[2 * i + 1]);
        totals = vaddq_s32(totals, vld1q_s32(head->third_bias + 4 * i));
        uint16x4_t units = vqshrun_n_s32(totals, 10);
        vst1_u16((uint16_t *)third + 4 * i, vmin_u16(units, vdup_n_u16(U3T_MOST_UNIT)));
    }
    return u3t_last_layer(head, third, sums);
}

#define U3T_NEON_PATH(TARGET, name)                                                                \
    TARGET static int32_t u3t_score_##name(const U3tHead *head, const U3tStep *step,               \
                                           U3tSums *sums) {                                        \
        int16_t second[U3T_SECOND];                                                                \
        u3t_inputs_neon(step, sums);                                                               \
        u3t_byte_layer_##name(&head->second, sums->inputs, second);                                \
        return u3t_last_layers_neon(head, second, sums);                                           \
    }                                                                                              \
    TARGET static void u3t_rate_moves_##name(                                                      \
        const U3tByteLayer *layer, const U3tMoveWeights *weights, const U3tSums *sums,             \
        const uint16_t *features, int count, int32_t *logits) {                                    \
        int16_t context[U3T_SECOND];                                                               \
        u3t_byte_layer_##name(layer, sums->inputs, context);                                       \
        u3t_rate_in_context(context, weights, features, count, logits);                            \
    }

U3T_NEON_PATH(, neon)
U3T_NEON_PATH(U3T_DOTPROD, dotprod)

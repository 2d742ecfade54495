/* The network's arithmetic, defined in plain loops that compilers can vectorise. */

U3T_INLINE void u3t_byte_layer_portable(const U3tByteLayer *layer, const int8_t *inputs,
                                        int16_t *units) {
    int16_t wide[U3T_LANES];
    int32_t totals[U3T_SECOND];
    for (int i = 0; i < U3T_LANES; i++)
        wide[i] = inputs[i];
    for (int unit = 0; unit < U3T_SECOND; unit++)
        totals[unit] = u3t_dot(wide, layer->plain[unit], U3T_LANES);
    for (int unit = 0; unit < U3T_SECOND; unit++) {
        int32_t total = (totals[unit] + layer->bias[unit]) >> 3;
        units[unit] = total < INT16_MIN ? INT16_MIN : total > INT16_MAX ? INT16_MAX : total;
    }
}

static int32_t u3t_score_portable(const U3tHead *head, const U3tStep *step, U3tSums *sums) {
    enum { HALF = U3T_LANES / 2 };
    int16_t lanes[2][U3T_LANES], second[U3T_SECOND], third[U3T_THIRD];
    int32_t totals[U3T_THIRD];
    for (int view = 0; view < 2; view++)
        for (int i = 0; i < U3T_LANES; i++)
            lanes[view][i] = step->before[view][i] - step->removed[view][i] + step->added[view][i];
    memcpy(sums->views, lanes, sizeof(lanes));
    for (int i = 0; i < U3T_LANES; i++)
        lanes[0][i] += step->forced[i] + step->turn[i];
    for (int view = 0; view < 2; view++)
        for (int i = 0; i < U3T_LANES; i++)
            lanes[view][i] =
                u3t_clipped(lanes[view][i] + step->grid[view * U3T_LANES + i], 0, U3T_MOST_LANE);
    for (int view = 0; view < 2; view++)
        for (int i = 0; i < HALF; i++) { /* their product over 8192, rounded, in 16 bits */
            int16_t left = lanes[view][i] << 4, twice = left * lanes[view][HALF + i] >> 16;
            sums->inputs[view * HALF + i] = (twice + 1) >> 1;
        }

    u3t_byte_layer_portable(&head->second, sums->inputs, second);
    for (int unit = 0; unit < U3T_SECOND; unit++)
        second[unit] = u3t_clipped(second[unit], 0, U3T_MOST_UNIT);
    for (int unit = 0; unit < U3T_THIRD; unit++)
        totals[unit] = u3t_dot(second, head->plain[unit], U3T_SECOND);
    for (int unit = 0; unit < U3T_THIRD; unit++) {
        int32_t total = (totals[unit] + head->third_bias[unit]) >> 10;
        third[unit] = total < 0 ? 0 : total > U3T_MOST_UNIT ? U3T_MOST_UNIT : total;
    }
    return u3t_last_layer(head, third, sums);
}

static void u3t_rate_moves_portable(const U3tByteLayer *layer, const U3tMoveWeights *weights,
                                    const U3tSums *sums, const uint16_t *features, int count,
                                    int32_t *logits) {
    int16_t context[U3T_SECOND];
    u3t_byte_layer_portable(layer, sums->inputs, context);
    u3t_rate_in_context(context, weights, features, count, logits);
}

/* Eight lanes at a time, with no branch to mispredict. pmaddwd multiplies signed halfwords, which a
   square can exceed: so each goes in less 32,768, and a second product makes up for that. */
_Static_assert(HIDDEN_UNITS % 8 == 0, "whole vectors");
typedef short lanes __attribute__((vector_size(16), aligned(2)));
typedef int sums __attribute__((vector_size(16)));
const lanes zero = {0}, one = zero + (short)_LANE_ONE, lowest = zero + (short)-32768;
sums total = {0};
for (word at = 0; at < HIDDEN_UNITS / 8; at++) {
    lanes value = ((lanes *)accumulator)[at] - (short)_LANE_ZERO;
    lanes weight = ((lanes *)output)[at] - (short)_OUTPUT_BIAS;
    value = __builtin_elementwise_min(__builtin_elementwise_max(value, zero), one);
    total += __builtin_ia32_pmaddwd128(value * value + lowest, weight);
    total -= __builtin_ia32_pmaddwd128(lowest, weight);
}
return __builtin_reduce_add(total);

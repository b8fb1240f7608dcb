/* Two lanes at a time, with a Cortex-M33's paired multiplies. They take signed halfwords, which a
   square can exceed: so each goes in less 32,768, and a second product makes up for that. */
const int lowest = -32768, both = 0x10001;
int total = 0, excess = 0;
UNROLLED
for (word at = 0; at < HIDDEN_UNITS / 2; at++) {
    int values = __builtin_arm_ssub16(((int *)accumulator)[at], _LANE_ZERO * both);
    int weights = __builtin_arm_ssub16(((int *)output)[at], _OUTPUT_BIAS * both);
    values = __builtin_arm_usat16(values, __builtin_popcount(_LANE_ONE));
    int squares = __builtin_arm_smlabb(values, values, lowest);
    int high = __builtin_arm_smlatt(values, values, lowest);
    __asm__("pkhbt %0, %0, %1, lsl #16" : "+r"(squares) : "r"(high));
    total = __builtin_arm_smlad(squares, weights, total);
    excess = __builtin_arm_smlad(0x80008000, weights, excess);
}
return total - excess;

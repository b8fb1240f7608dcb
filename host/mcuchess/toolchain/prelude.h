/* What translated kernels need to mean the same in C as in viper. Compile with -fwrapv. */

typedef __INTPTR_TYPE__ word;
typedef __UINTPTR_TYPE__ unsigned_word;
typedef __UINT8_TYPE__ *ptr8;
typedef __UINT16_TYPE__ *ptr16;
typedef __UINT32_TYPE__ *ptr32;

#define BITS (8 * (word)sizeof(word))
#define INLINE static inline __attribute__((always_inline))
#define NOINLINE static __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#ifdef __XTENSA__
#define UNROLLED _Pragma("GCC unroll 4") /* more, and chess would outgrow an ESP32's pure IRAM */
#define AT_THE_START /* xtensa.s jumps to it */
#else
#ifdef __SSE2__ /* once unrolled, stores that may alias the loads could not be vectorised */
#define UNROLLED _Pragma("clang loop vectorize(enable) unroll(disable)")
#else
#define UNROLLED _Pragma("clang loop unroll(full)")
#endif
#define AT_THE_START __attribute__((section(".entry")))
#endif

/* Viper shifts with the chip's own instruction, and C leaves a count beyond the word undefined.
   ARM reads the count's low byte; the others read only as many bits as they need. */
#ifdef __arm__
#define SHIFT(name, instruction, in_c)                                            \
    INLINE word name(word value, word count) {                                    \
        if (__builtin_constant_p(count) && count >= 0 && count < BITS) return in_c; \
        __asm__(instruction " %0, %1" : "+l"(value) : "l"(count) : "cc");          \
        return value;                                                             \
    }
#else
#define SHIFT(name, instruction, in_c) \
    INLINE word name(word value, word count) { count &= BITS - 1; return in_c; }
#endif
SHIFT(left, "lsls", (word)((unsigned_word)value << count))
SHIFT(right, "asrs", value >> count)

/* Python's division, which rounds down. By long division, since a Cortex-M0+ has no other. */
static word quotient(word dividend, word divisor) {
    unsigned_word rest = dividend < 0 ? -dividend : dividend;
    unsigned_word part = divisor < 0 ? -divisor : divisor, bit = 1, result = 0;
    for (; part < rest && (word)part > 0; bit <<= 1) part <<= 1;
    for (; bit; bit >>= 1, part >>= 1) {
        if (rest >= part) { rest -= part; result |= bit; }
    }
    return (dividend ^ divisor) < 0 ? -result - (rest != 0) : result;
}

INLINE word modulo(word dividend, word divisor) {
    return dividend - quotient(dividend, divisor) * divisor;
}

enum { NOTHING, BOOL, INT, POINTER = 4 };

#ifdef __wasm__
/* CPython's side, webassembly.py. The type of the result replaces the number of the kernel. */
#define ENTRY(most) word entry(word *given)
#define CASE(number, type, call) \
    if (given[0] == number) { given[0] = type; return call; }
#define NO_SUCH_KERNEL __builtin_trap();
#else
/* MicroPython's side, as .mpy version 6.3 fixes it for all machine code (py/nativeglue.h,
   py/bc.h, py/objfun.h). The first constant of a module with no others is the runtime's table. */
struct runtime {
    word none, false_object, true_object;
    word (*from_object)(word object, word type);
    word (*to_object)(word value, word type);
};
struct module { word type, globals, names; const struct runtime **constants; };
struct function { word type; const struct module *module; };

/* As a POINTER, a buffer gives its address and an integer its value. */
#define ENTRY(most)                                                                           \
    static word choose(const struct runtime *runtime, const word *given);                     \
    AT_THE_START                                                                              \
    word entry(const struct function *self, word count, word keywords, const word *objects) { \
        const struct runtime *runtime = self->module->constants[0];                           \
        word given[most];                                                                     \
        for (word at = 0; at < count && at < most; at++)                                      \
            given[at] = runtime->from_object(objects[at], POINTER);                           \
        return choose(runtime, given);                                                        \
    }                                                                                         \
    static word choose(const struct runtime *runtime, const word *given)

#define CASE(number, type, call)                                       \
    if (given[0] == number) {                                          \
        word result = call;                                            \
        return type ? runtime->to_object(result, type) : runtime->none; \
    }
#define NO_SUCH_KERNEL return runtime->none;
#endif

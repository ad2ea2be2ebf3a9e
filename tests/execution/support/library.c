/* What a GPU offers to a single thread: conversions, libdevice and the driver's system calls. */
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma STDC FENV_ACCESS ON

int32_t nvvm_f2i_rz(float value) {
    return isnan(value) ? 0 : (int32_t)fmin(fmax(value, INT32_MIN), INT32_MAX);
}

uint32_t nvvm_f2ui_rz(float value) {
    return isnan(value) ? 0 : (uint32_t)fmin(fmax(value, 0), UINT32_MAX);
}

uint32_t nvvm_mulhi_ui(uint32_t left, uint32_t right) {
    return (uint64_t)left * right >> 32;
}

#define ROUNDED(name, parameters, direction, expression)                                           \
    float name parameters {                                                                        \
        fesetround(direction);                                                                     \
        volatile float result = expression;                                                        \
        fesetround(FE_TONEAREST);                                                                  \
        return result;                                                                             \
    }
#define CONVERSIONS(name, type)                                                                    \
    ROUNDED(nvvm_##name##_rm, (type value), FE_DOWNWARD, (long double)value)                       \
    ROUNDED(nvvm_##name##_rp, (type value), FE_UPWARD, (long double)value)

CONVERSIONS(d2f, double)
CONVERSIONS(i2f, int32_t)
CONVERSIONS(ui2f, uint32_t)
CONVERSIONS(ll2f, int64_t)
CONVERSIONS(ull2f, uint64_t)
ROUNDED(nvvm_fma_rm_f, (float a, float b, float c), FE_DOWNWARD, fmaf(a, b, c))
ROUNDED(nvvm_fma_rp_f, (float a, float b, float c), FE_UPWARD, fmaf(a, b, c))

/* A cast would call a helper that older versions of libgcc lack. */
static float widen(__bf16 value) {
    float wide = 0;
    memcpy((char *)&wide + sizeof value, &value, sizeof value);
    return wide;
}

/* LLVM calls these three to round to bf16, and they are missing likewise. */
__bf16 __truncxfbf2(long double value) {
    int exponent = isnormal(value) ? ilogbl(value) : 0;
    int quantum = (exponent < -126 ? -126 : exponent) - 7;
    float rounded = ldexpl(nearbyintl(ldexpl(value, -quantum)), quantum);
    __bf16 halves[2];
    memcpy(halves, &rounded, sizeof rounded);
    return halves[1];
}

__bf16 __truncdfbf2(double value) {
    return __truncxfbf2(value);
}

__bf16 __truncsfbf2(float value) {
    return __truncxfbf2(value);
}

/* An inexact result is made odd, so that rounding it again is like rounding once. */
static float fma_to_odd(float a, float b, float c) {
    float down = nvvm_fma_rm_f(a, b, c), up = nvvm_fma_rp_f(a, b, c);
    uint32_t bits;
    memcpy(&bits, &down, sizeof bits);
    return down == up ? fmaf(a, b, c) : bits & 1 ? down : up;
}

_Float16 fused_f16(_Float16 a, _Float16 b, _Float16 c) {
    return fma_to_odd(a, b, c);
}

__bf16 fused_bf16(__bf16 a, __bf16 b, __bf16 c) {
    return __truncsfbf2(fma_to_odd(widen(a), widen(b), widen(c)));
}

/* The rest of libdevice goes straight to the C library. */
float rsqrtf(float value) {
    return 1 / sqrt((double)value);
}

double rsqrt(double value) {
    return 1 / sqrt(value);
}

/* Takes an argument from a buffer in which each is aligned to its size. */
#define TAKE(type, cursor)                                                                         \
    ((cursor) += -(uintptr_t)(cursor) % sizeof(type) + sizeof(type), ((const type *)(cursor))[-1])

static const char *print_argument(const char *directive, const char *cursor) {
    char conversion = directive[strlen(directive) - 1];
    if (conversion == '%')
        putchar('%');
    else if (strchr("aAeEfFgG", conversion))
        printf(directive, TAKE(double, cursor));
    else if (strpbrk(directive, "lps"))
        printf(directive, TAKE(uint64_t, cursor));
    else
        printf(directive, TAKE(uint32_t, cursor));
    return cursor;
}

int device_vprintf(const char *format, const char *arguments) {
    while (*format) {
        if (*format != '%') {
            putchar(*format++);
            continue;
        }
        char directive[32] = "";
        size_t length = strspn(format + 1, "#+-. 0123456789hl") + 2;
        arguments = print_argument(memcpy(directive, format, length), arguments);
        format += length;
    }
    return 0;
}

void __assertfail(const char *message, const char *file, unsigned line, const char *function,
                  size_t character_size) {
    printf("assertion '%s' at %s:%u in %s, %zu\n", message, file, line, function, character_size);
    exit(EXIT_FAILURE);
}

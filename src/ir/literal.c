#include "ir/literal.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

static bool is_negative(const Literal *literal) {
    return literal->text[0] == '-';
}

static bool read_magnitude(const Literal *literal, uint64_t *magnitude) {
    errno = 0;
    *magnitude = strtoull(literal->text + is_negative(literal), NULL,
                          literal->kind == LITERAL_HEX ? 16 : 10);
    return errno == 0;
}

bool gk_literal_count(const Literal *literal, uint64_t *count) {
    return (literal->kind == LITERAL_DECIMAL || literal->kind == LITERAL_HEX) &&
           !is_negative(literal) && read_magnitude(literal, count);
}

static LiteralFit integer_bits(const Literal *literal, const Type *type, uint64_t *bits) {
    uint64_t all_ones = gk_low_bits(type->bits);
    uint64_t largest = all_ones;
    if (is_negative(literal))
        largest = gk_is_signed(type) ? all_ones / 2 + 1 : 0;
    else if (gk_is_signed(type) && literal->kind == LITERAL_DECIMAL)
        largest = all_ones / 2;
    uint64_t magnitude = 0;
    if (!read_magnitude(literal, &magnitude) || magnitude > largest)
        return LITERAL_OUT_OF_RANGE;
    *bits = (is_negative(literal) ? -magnitude : magnitude) & all_ones;
    return LITERAL_FITS;
}

static uint64_t double_bits(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static double read_double(const char *text, int rounding) {
    locale_t locale = newlocale(LC_ALL_MASK, "C", NULL);
    int saved = fegetround();
    fesetround(rounding);
    double number = strtod_l(text, NULL, locale);
    fesetround(saved);
    freelocale(locale);
    return number;
}

/* Rounding to the odd neighbour keeps a second rounding, to a narrower type, correct. */
static double read_rounded_to_odd(const char *text) {
    double below = read_double(text, FE_DOWNWARD);
    return double_bits(below) & 1 ? below : read_double(text, FE_UPWARD);
}

static uint64_t infinity_bits(const Type *type) {
    return gk_low_bits(type->bits - 1) & ~gk_low_bits(type->fraction_bits);
}

/* Rounds a finite, positive number to a narrower type; too large a one gives infinity or more. */
static uint64_t narrow(double magnitude, const Type *type) {
    int fraction_bits = (int)type->fraction_bits;
    int least_exponent = 2 - (1 << (type->bits - type->fraction_bits - 2));
    int exponent = ilogb(magnitude) > least_exponent ? ilogb(magnitude) : least_exponent;
    double significand = roundeven(ldexp(magnitude, fraction_bits - exponent));
    /* The significand's leading one, and any carry out of it, add to the exponent field. */
    return ((uint64_t)(exponent - least_exponent) << fraction_bits) + (uint64_t)significand;
}

static LiteralFit float_bits(const Literal *literal, const Type *type, uint64_t *bits) {
    const char *digits = literal->text + is_negative(literal);
    uint64_t sign = (uint64_t)is_negative(literal) << (type->bits - 1);
    if (gk_starts_with(digits, "inf") || gk_starts_with(digits, "nan")) {
        uint64_t quiet = (uint64_t)(digits[0] == 'n') << (type->fraction_bits - 1);
        *bits = sign | infinity_bits(type) | quiet;
        return LITERAL_FITS;
    }
    double odd = read_rounded_to_odd(digits);
    uint64_t magnitude = 0;
    if (type->bits == 64)
        magnitude = double_bits(read_double(digits, FE_TONEAREST));
    else if (odd != 0)
        magnitude = narrow(odd, type);
    if (magnitude >= infinity_bits(type))
        return LITERAL_OUT_OF_RANGE;
    *bits = sign | magnitude;
    return magnitude == 0 && odd != 0 ? LITERAL_ROUNDS_TO_ZERO : LITERAL_FITS;
}

LiteralFit gk_literal_bits(const Literal *literal, const Type *type, uint64_t *bits) {
    if (!gk_is_scalar(type) || (literal->kind == LITERAL_BOOL) != (type->kind == TYPE_BOOL))
        return LITERAL_WRONG_KIND;
    if (literal->kind == LITERAL_BOOL) {
        *bits = literal->text[0] == 't';
        return LITERAL_FITS;
    }
    if (type->kind == TYPE_FLOAT && literal->kind != LITERAL_HEX)
        return float_bits(literal, type, bits);
    return literal->kind == LITERAL_FLOAT ? LITERAL_WRONG_KIND : integer_bits(literal, type, bits);
}

/* The rule for gk.printf, whose operands must suit its format. */
#include "sema/checker.h"

#define DIGITS "0123456789"

/* CUDA's printf ignores the rest. */
enum { MOST_ARGUMENTS = 32 };

typedef struct {
    Checker *checker;
    Op *op;
    const String *format;
    uint32_t next_operand;
    const char *start; /* Of the conversion being read. */
    const char *end;
} FormatReader;

static Span conversion_span(const FormatReader *reader) {
    return gk_string_span(reader->checker->module->source, reader->format,
                          (size_t)(reader->start - reader->format->bytes),
                          (size_t)(reader->end - reader->start));
}

static const char *conversion_for(const Operand *operand) {
    const Type *type = gk_operand_type(operand);
    if (operand->kind == OPERAND_STRING)
        return "%s";
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER)
        return type->kind == TYPE_FLOAT ? "%f" : "%p";
    if (type->bits == 64)
        return gk_is_signed(type) ? "%lld" : "%llu";
    return gk_is_signed(type) ? "%d" : "%u";
}

/* `wanted` is the widest type that the conversion prints, or NULL for text. */
static bool suits(const Operand *operand, const Type *wanted) {
    const Type *type = gk_operand_type(operand);
    if (!wanted)
        return operand->kind == OPERAND_STRING ||
               (type->kind == TYPE_POINTER && type->element->kind == TYPE_INTEGER &&
                type->element->bits == 8);
    if (operand->kind == OPERAND_STRING)
        return false;
    if (wanted->kind != TYPE_INTEGER)
        return type->kind == wanted->kind;
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_BOOL) &&
           (type->bits == 64) == (wanted->bits == 64);
}

static bool check_argument(FormatReader *reader, const Type *wanted) {
    Checker *checker = reader->checker;
    int length = (int)(reader->end - reader->start);
    if (reader->next_operand == reader->op->operands.count)
        return FAIL(checker, conversion_span(reader), "no operand is left for '%.*s'", length,
                    reader->start);
    Operand *operand = &reader->op->operands.items[reader->next_operand++];
    if (operand->kind != OPERAND_STRING) {
        const Type *type = gk_settle(checker, reader->op, operand, wanted);
        if (!type)
            return true;
        if (gk_has_members(type))
            return gk_mismatch(checker, reader->op, operand,
                               "a scalar; print the members one by one");
    }
    if (suits(operand, wanted))
        return true;
    gk_error(checker->diagnostics, operand->span, "'%.*s' cannot print %s; use '%s'", length,
             reader->start,
             operand->kind == OPERAND_STRING ? "a string" : gk_operand_type(operand)->name,
             conversion_for(operand));
    gk_note(checker->diagnostics, conversion_span(reader), "the conversion is here");
    return true;
}

/* Whether the rest of the format can still be matched with the operands. */
static bool check_conversion(FormatReader *reader) {
    Types *types = reader->checker->types;
    const char *at = reader->start + 1;
    at += strspn(at, "#0+- ");
    bool takes_width = *at == '*';
    at += takes_width ? 1 : strspn(at, DIGITS);
    if (*at == '.')
        at += 1 + strspn(at + 1, DIGITS);
    bool is_long = *at == 'l';
    at += gk_starts_with(at, "ll") ? 2 : *at == 'l' || *at == 'h';
    char letter = *at;
    reader->end = at + (letter != '\0');
    if (!letter || !strchr("cdiouxXeEfgGaAps", letter))
        return FAIL(reader->checker, conversion_span(reader),
                    "CUDA's printf does not know this conversion; write '%%%%' for a percent sign");
    if (takes_width && !check_argument(reader, types->i32))
        return false;
    if (strchr("cdi", letter))
        return check_argument(reader, is_long ? types->i64 : types->i32);
    if (strchr("ouxX", letter))
        return check_argument(reader, is_long ? types->u64 : types->u32);
    if (letter == 'p')
        return check_argument(reader, gk_pointer_type(types, types->i8, SPACE_GENERIC));
    return check_argument(reader, letter == 's' ? NULL : types->f64);
}

bool gk_check_printf(Checker *checker, Op *op) {
    FormatReader reader = {checker, op, op->operands.items[0].string, .next_operand = 1};
    if (op->operands.count > MOST_ARGUMENTS + 1)
        return FAIL(checker, op->operands.items[MOST_ARGUMENTS + 1].span,
                    "CUDA's printf prints at most %d values", MOST_ARGUMENTS);
    for (reader.end = reader.format->bytes; (reader.start = strchr(reader.end, '%'));) {
        if (reader.start[1] == '%')
            reader.end = reader.start + 2;
        else if (!check_conversion(&reader))
            return false;
    }
    return reader.next_operand == op->operands.count ||
           FAIL(checker, op->operands.items[reader.next_operand].span,
                "the format has no conversion for this operand");
}

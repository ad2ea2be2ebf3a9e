#include "ptx/template.h"

#include "support/spelling.h"

#include <stdlib.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct {
    const Source *source;
    const String *string;
    Diagnostics *diagnostics;
    uint32_t value_count;
    Template pieces;
    Buffer text;
    bool is_in_matrix_instruction;
    GK_LIST(const char *) open_braces;
} Scanner;

static Span span_of(const Scanner *scanner, const char *at, size_t length) {
    if (gk_diagnostics_are_full(scanner->diagnostics))
        return GK_NOWHERE;
    return gk_string_span(scanner->source, scanner->string, (size_t)(at - scanner->string->bytes),
                          length);
}

/* ptxas dies of such characters even in comments. */
static bool check_characters(const Scanner *scanner) {
    for (uint32_t i = 0; i < scanner->string->length; i++) {
        const char *at = scanner->string->bytes + i;
        unsigned char byte = (unsigned char)*at;
        if ((byte >= ' ' && byte < 0x7f) || byte == '\n' || byte == '\t' || byte == '\r')
            continue;
        gk_error(scanner->diagnostics, span_of(scanner, at, 1),
                 "PTX is plain ASCII, even in comments, and this character is not");
        return false;
    }
    return true;
}

static void end_piece(Scanner *scanner, bool has_placeholder, uint32_t placeholder) {
    Arena *arena = scanner->text.arena;
    const char *text = gk_copy_text(arena, gk_buffer_text(&scanner->text), scanner->text.length);
    const char *instruction = strrchr(text, ';');
    if (instruction || scanner->pieces.count == 0) {
        instruction = instruction ? instruction : text;
        scanner->is_in_matrix_instruction =
            strstr(instruction, "mma.") || strstr(instruction, "matrix.");
    }
    GK_PUSH(arena, &scanner->pieces,
            (TemplatePiece){text, has_placeholder, placeholder, scanner->is_in_matrix_instruction});
    scanner->text.length = 0;
}

static const char *scan_dollar(Scanner *scanner, const char *at) {
    size_t digits = strspn(at + 1, DIGITS);
    if (!digits) {
        gk_append_char(&scanner->text, '$');
        return at + (at[1] == '$' ? 2 : 1);
    }
    unsigned long long number = strtoull(at + 1, NULL, 10);
    if (number < scanner->value_count) {
        end_piece(scanner, true, (uint32_t)number);
    } else {
        gk_error(scanner->diagnostics, span_of(scanner, at, digits + 1),
                 "'%.*s' is out of range: the op has %u value%s, counted from $0 with the results "
                 "first",
                 (int)digits + 1, at, scanner->value_count, gk_plural(scanner->value_count));
    }
    return at + 1 + digits;
}

/* Such a name would hide, or use, a register that LLVM gave to something else. */
static bool is_llvm_register(Arena *arena, const char *name, size_t length) {
    static const char *const prefixes[] = {"p", "r", "rs", "rd", "rq", NULL};
    size_t letters = strspn(name, LETTERS);
    bool is_numbered = letters < length ? letters + strspn(name + letters, DIGITS) == length
                                        : name[length + strspn(name + length, " \t\r\n")] == '<';
    return is_numbered && gk_find_word(prefixes, gk_copy_text(arena, name, letters)) >= 0;
}

static const char *scan_percent(Scanner *scanner, const char *at) {
    const char *name = at + (at[1] == '%' ? 2 : 1);
    size_t length = strspn(name, LETTERS DIGITS);
    size_t digits = strspn(name, DIGITS);
    size_t whole = (size_t)(name - at) + length;
    if (digits && name == at + 1)
        gk_error(scanner->diagnostics, span_of(scanner, at, whole),
                 "'%%%.*s' is how CUDA C names an operand; write '$%.*s'", (int)digits, name,
                 (int)digits, name);
    else if (is_llvm_register(scanner->text.arena, name, length))
        gk_error(
            scanner->diagnostics, span_of(scanner, at, whole),
            "'%%%.*s' may clash with a register of the code around the template; choose a name "
            "without '%%'",
            (int)length, name);
    gk_append_char(&scanner->text, '%');
    return name;
}

static const char *scan_comment(Scanner *scanner, const char *at) {
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    const char *end = strstr(at + 2, "*/");
    if (!end) {
        gk_error(scanner->diagnostics, span_of(scanner, at, 2), "this comment has no end");
        return at + strlen(at);
    }
    for (; at < end; at++)
        gk_append_char(&scanner->text, *at == '\n' ? '\n' : ' ');
    return end + 2;
}

static const char *scan_string(Scanner *scanner, const char *at) {
    size_t length = 1 + strcspn(at + 1, "\"\n");
    if (at[length] == '"')
        length++;
    else
        gk_error(scanner->diagnostics, span_of(scanner, at, length), "this string has no end");
    gk_append_bytes(&scanner->text, at, length);
    return at + length;
}

static void scan_brace(Scanner *scanner, const char *at) {
    if (*at == '}' && scanner->open_braces.count == 0)
        gk_error(scanner->diagnostics, span_of(scanner, at, 1), "this '}' closes no '{'");
    else if (*at == '}')
        scanner->open_braces.count--;
    else
        GK_PUSH(scanner->text.arena, &scanner->open_braces, at);
    if (gk_starts_with(at, "{$r") || gk_starts_with(at, "{$w"))
        gk_error(scanner->diagnostics, span_of(scanner, at, strcspn(at, "}") + 1),
                 "placeholders are written $0, $1 and so on, with the results first");
}

static const char *scan(Scanner *scanner, const char *at) {
    if (*at == '$')
        return scan_dollar(scanner, at);
    if (*at == '%')
        return scan_percent(scanner, at);
    if (*at == '"')
        return scan_string(scanner, at);
    if (*at == '/' && (at[1] == '/' || at[1] == '*'))
        return scan_comment(scanner, at);
    if (*at == '{' || *at == '}')
        scan_brace(scanner, at);
    gk_append_char(&scanner->text, *at == '\r' ? ' ' : *at);
    return at + 1;
}

Template gk_read_template(const Source *source, const String *string, uint32_t value_count,
                          Diagnostics *diagnostics) {
    Scanner scanner = {source, string, diagnostics, value_count, .text.arena = source->arena};
    if (!check_characters(&scanner))
        return scanner.pieces;
    for (const char *at = string->bytes; *at && !gk_diagnostics_are_full(diagnostics);)
        at = scan(&scanner, at);
    if (scanner.open_braces.count)
        gk_error(diagnostics, span_of(&scanner, scanner.open_braces.items[0], 1),
                 "this '{' is not closed");
    end_piece(&scanner, false, 0);
    return scanner.pieces;
}

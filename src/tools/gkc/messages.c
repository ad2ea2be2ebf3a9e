#include "tools/gkc/messages.h"

#include "support/report.h"
#include "support/utf8.h"

#include <jansson.h>
#include <unistd.h>

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:"

static json_t *as_json(const Diagnostic *diagnostic, Source *source) {
    json_t *object = json_pack("{s:s, s:s}", "severity", gk_severity_name(diagnostic->severity),
                               "message", diagnostic->message);
    if (!gk_is_located(diagnostic->span))
        return object;
    Position begin = gk_source_position(source, diagnostic->span.begin);
    Position end = gk_source_position(source, diagnostic->span.end);
    json_object_update_new(object,
                           json_pack("{s:s, s:i, s:i, s:i, s:i}", "file",
                                     gk_printable(source->arena, source->name), "line",
                                     (int)begin.line, "column", (int)begin.column, "end_line",
                                     (int)end.line, "end_column", (int)end.column));
    return object;
}

static void show_json(Compilation *compilation) {
    json_t *all = json_array();
    for (uint32_t i = 0; i < compilation->diagnostics.list.count; i++) {
        const Diagnostic *diagnostic = &compilation->diagnostics.list.items[i];
        json_t *object = as_json(diagnostic, &compilation->source);
        json_t *notes = json_array();
        for (const Diagnostic *note = diagnostic->next_note; note; note = note->next_note)
            json_array_append_new(notes, as_json(note, &compilation->source));
        json_object_set_new(object, "notes", notes);
        json_array_append_new(all, object);
    }
    json_dumpf(all, stderr, 0);
    fputc('\n', stderr);
    json_decref(all);
}

/* So that a shell would read it back as one word. */
static void append_quoted(Buffer *out, const char *word) {
    if (*word && !word[strspn(word, PLAIN_CHARACTERS)]) {
        gk_append(out, word);
        return;
    }
    gk_append_char(out, '\'');
    for (; *word; word++)
        gk_append(out, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    gk_append_char(out, '\'');
}

static void append_commands(Buffer *out, const Runner *runner) {
    for (uint32_t i = 0; i < runner->commands.count; i++) {
        for (const char **word = runner->commands.items[i]; *word; word++) {
            append_quoted(out, *word);
            gk_append_char(out, word[1] ? ' ' : '\n');
        }
    }
}

static void append_resources(Buffer *out, const Compilation *compilation) {
    for (uint32_t i = 0; i < compilation->resources.count; i++) {
        const Resources *used = &compilation->resources.items[i];
        gk_appendf(out,
                   "%s: %lu registers, %lu bytes shared memory, %lu bytes stack, %lu bytes spill "
                   "stores, %lu bytes spill loads\n",
                   used->kernel, used->registers, used->shared_bytes, used->stack_bytes,
                   used->spill_store_bytes, used->spill_load_bytes);
    }
}

static void append_times(Buffer *out, const Compilation *compilation) {
    double total = 0;
    for (uint32_t i = 0; i <= compilation->steps.count; i++) {
        Step step =
            i < compilation->steps.count ? compilation->steps.items[i] : (Step){"total", total};
        gk_appendf(out, "%-10s %9.2f ms\n", step.name, step.seconds * 1e3);
        total += step.seconds;
    }
}

void gk_show_messages(Compilation *compilation, const Options *options) {
    Buffer text = {.arena = &compilation->arena};
    if (options->is_verbose)
        append_commands(&text, &compilation->runner);
    if (!options->uses_json)
        gk_report(&text, &compilation->diagnostics, &compilation->source, "gkc",
                  options->uses_color);
    if (options->shows_resources)
        append_resources(&text, compilation);
    if (options->shows_time)
        append_times(&text, compilation);
    gk_write_all(STDERR_FILENO, text.bytes, text.length);
    if (options->uses_json)
        show_json(compilation);
}

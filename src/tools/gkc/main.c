/* gkc: GIR to a cubin. */
#include "tools/gkc/files.h"
#include "tools/gkc/messages.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Global only for the signal handler. */
static Compilation compilation;

static void stop_with_tools(int number) {
    gk_stop_children(&compilation.runner);
    raise(number);
}

static void handle_signals(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < GK_COUNT(endings); i++) {
        struct sigaction action = {.sa_handler = stop_with_tools, .sa_flags = (int)SA_RESETHAND};
        struct sigaction inherited;
        sigfillset(&action.sa_mask);
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    }
    /* These become errors with a message. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Were it ignored, as a parent may leave it, the tools' statuses would be lost. */
    signal(SIGCHLD, SIG_DFL);
}

static const char *own_directory(Arena *arena) {
    char path[PATH_MAX] = {0};
    if (readlink("/proc/self/exe", path, sizeof path - 1) <= 0)
        return NULL;
    return gk_copy_text(arena, path, (size_t)(strrchr(path, '/') - path));
}

/* NULL for a product that is not kept. */
static const char *temporary_path(const Options *options, Product product) {
    if (!options->saves_temporaries || !options->output || product >= options->product ||
        product == PRODUCT_GIR)
        return NULL;
    const char *model = options->output;
    if (gk_is_standard_stream(model) || gk_starts_with(model, "/dev/"))
        model = gk_is_standard_stream(options->input) ? "stdin" : gk_base_name(options->input);
    return gk_with_extension(&compilation.arena, model, gk_product_extensions[product]);
}

static bool spares_input(const Options *options) {
    bool is_spared = !options->output ||
                     gk_check_distinct(options->input, options->output, &compilation.diagnostics);
    for (Product product = 0; is_spared && product < PRODUCT_COUNT; product++) {
        const char *path = temporary_path(options, product);
        is_spared = !path || gk_check_distinct(options->input, path, &compilation.diagnostics);
    }
    return is_spared;
}

/* Temporaries are kept after a failure too, which is when they are wanted most. */
static Status write_products(const Options *options, Status status) {
    const Buffer *products = compilation.products;
    for (Product product = 0; product < PRODUCT_COUNT; product++) {
        const char *path = temporary_path(options, product);
        if (path && products[product].bytes &&
            !gk_write_output(path, &products[product], &compilation.diagnostics))
            return STATUS_FAILURE;
    }
    if (status != STATUS_OK || !options->output)
        return status;
    bool is_written =
        gk_write_output(options->output, &products[options->product], &compilation.diagnostics);
    gk_end_step(&compilation, "write");
    return is_written ? STATUS_OK : STATUS_FAILURE;
}

static Status run(Options *options) {
    Buffer text = {.arena = &compilation.arena};
    if (options->reply) {
        gk_append(&text, options->reply);
        return gk_write_output("-", &text, &compilation.diagnostics) ? STATUS_OK : STATUS_FAILURE;
    }
    if (!spares_input(options))
        return STATUS_BAD_USAGE;
    if (!gk_read_input(options->input, &text, &compilation.diagnostics))
        return STATUS_FAILURE;
    gk_end_step(&compilation, "read");
    options->compile.home = own_directory(&compilation.arena);
    const char *name = gk_is_standard_stream(options->input) ? "<stdin>" : options->input;
    return write_products(options, gk_compile(&compilation, &options->compile, name, &text));
}

int main(int count, char **arguments) {
    gk_compilation_init(&compilation);
    handle_signals();
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    if (setjmp(compilation.arena.out_of_memory)) {
        gk_compilation_release(&compilation);
        fputs("gkc: error: out of memory\n", stderr);
        return STATUS_FAILURE;
    }
    Options options;
    Status status = gk_parse_options(&options, count, arguments, &compilation.diagnostics);
    if (status == STATUS_OK)
        status = run(&options);
    gk_show_messages(&compilation, &options);
    gk_compilation_release(&compilation);
    return (int)status;
}

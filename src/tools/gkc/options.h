/* The command line of gkc. */
#ifndef GK_TOOLS_GKC_OPTIONS_H
#define GK_TOOLS_GKC_OPTIONS_H

#include "driver/compile.h"

typedef struct {
    CompileOptions compile;
    const char *reply;  /* The text of --help or --version, which is all there is to do. */
    const char *input;  /* "-" for standard input. */
    const char *output; /* "-" for standard output; NULL when only verifying. */
    Product product;
    bool saves_temporaries;
    bool is_verbose;
    bool shows_time;
    bool shows_resources;
    bool uses_json;
    bool uses_color;
} Options;

extern const char *const gk_product_extensions[];

Status gk_parse_options(Options *options, int count, char **arguments, Diagnostics *diagnostics);
/* The path with another extension in place of its own. */
const char *gk_with_extension(Arena *arena, const char *path, const char *extension);
const char *gk_base_name(const char *path);

static inline bool gk_is_standard_stream(const char *path) {
    return strcmp(path, "-") == 0;
}

#endif

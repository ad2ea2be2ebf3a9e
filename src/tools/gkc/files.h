/* gkc's input and outputs. Each function reports its own failure. */
#ifndef GK_TOOLS_GKC_FILES_H
#define GK_TOOLS_GKC_FILES_H

#include "support/diagnostics.h"

/* In all three, "-" is a standard stream. Reading stops once past the limit for a source. */
bool gk_read_input(const char *path, Buffer *text, Diagnostics *diagnostics);
bool gk_check_distinct(const char *input, const char *output, Diagnostics *diagnostics);
/* A file is either complete or as it was. A device or pipe is written in place. */
bool gk_write_output(const char *path, const Buffer *contents, Diagnostics *diagnostics);

#endif

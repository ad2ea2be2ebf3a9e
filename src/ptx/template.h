/* Reads the template of a cuda.inline_ptx op. */
#ifndef GK_PTX_TEMPLATE_H
#define GK_PTX_TEMPLATE_H

#include "ir/text.h"

/* Plain PTX, with escapes undone and comments blanked, and then perhaps a placeholder. */
typedef struct {
    const char *text;
    bool has_placeholder;
    uint32_t placeholder;
    bool needs_list; /* Matrix instructions want braces even around one register. */
} TemplatePiece;

typedef GK_LIST(TemplatePiece) Template;

/* The pieces have as many lines as the string. Reports placeholders from `value_count` up, and all
 * that could upset the code around the template. */
Template gk_read_template(const Source *source, const String *string, uint32_t value_count,
                          Diagnostics *diagnostics);

#endif

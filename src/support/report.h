/* Diagnostics as text for people: position, message, source line and caret. */
#ifndef GK_SUPPORT_REPORT_H
#define GK_SUPPORT_REPORT_H

#include "support/diagnostics.h"

/* `program` stands in for the position of what has none. */
void gk_report(Buffer *out, const Diagnostics *diagnostics, Source *source, const char *program,
               bool color);

#endif

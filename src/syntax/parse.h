/* Text to IR. */
#ifndef GK_SYNTAX_PARSE_H
#define GK_SYNTAX_PARSE_H

#include "ir/ir.h"

/* Fills the module's body, with OP_INVALID for each op that did not parse. Returns false when the
 * text's structure is lost, so that verifying the rest would only add noise. */
bool gk_parse(Module *module, Diagnostics *diagnostics);

#endif

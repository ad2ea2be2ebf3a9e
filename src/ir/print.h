/* The canonical text of a verified module. Printing what it reads as gives the same bytes. */
#ifndef GK_IR_PRINT_H
#define GK_IR_PRINT_H

#include "ir/ir.h"

void gk_print_module(Buffer *out, const Module *module);

#endif

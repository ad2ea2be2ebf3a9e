/* The llvm dialect as LLVM IR text. */
#ifndef GK_CODEGEN_LLVM_TEXT_H
#define GK_CODEGEN_LLVM_TEXT_H

#include "ir/llvm.h"

void gk_write_llvm(Buffer *out, const LlvmModule *module, bool with_lines);

#endif

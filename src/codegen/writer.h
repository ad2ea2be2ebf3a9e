/* What the parts of the LLVM IR writer share. */
#ifndef GK_CODEGEN_WRITER_H
#define GK_CODEGEN_WRITER_H

#include "codegen/llvm_text.h"

typedef struct {
    Buffer *out;
    Arena *arena;
    Source *source; /* NULL unless line information is wanted. */
    Buffer metadata;
    uint32_t node_count;
    uint32_t compile_unit; /* The file is the node after it. */
    /* Of the current function. */
    uint32_t subprogram;
    uint32_t first_alias_scope;
    uint32_t alias_scope_count;
} Writer;

/* operands.c */
void gk_write_type(Buffer *out, const Type *type);
void gk_write_value(Buffer *out, const Value *value);
void gk_write_typed_value(Buffer *out, const Value *value);
/* Without its '%'. */
void gk_write_label(Buffer *out, const Block *block);
void gk_write_string(Buffer *out, const char *bytes, size_t length);

/* metadata.c */
void gk_begin_metadata(Writer *writer);
/* Writes the function's own attachment, if it has one. */
void gk_describe_function(Writer *writer, const Op *function);
void gk_write_attachments(Writer *writer, const Op *op);
void gk_end_metadata(Writer *writer, const LlvmModule *module);

/* body.c */
void gk_write_body(Writer *writer, const Region *body);

#endif

/* The sizes and alignments of what verified ops allocate, and of kernel parameters. */
#ifndef GK_IR_STORAGE_H
#define GK_IR_STORAGE_H

#include "ir/ir.h"

/* The type's own alignment, or more if an `align` attribute asks for it. */
uint64_t gk_alignment_of(AttributeList attributes, const Type *type);
/* Of a gk.alloca, gk.shared_alloc or gk.dynamic_shared. */
uint64_t gk_allocation_size(const Op *op);
uint64_t gk_allocation_alignment(const Op *op);
bool gk_is_grid_constant(const Value *parameter);
/* What the host passes for a kernel's parameter: for a `grid_constant`, the pointee. */
const Type *gk_passed_type(const Value *parameter);
uint64_t gk_parameter_alignment(const Value *parameter);

#endif

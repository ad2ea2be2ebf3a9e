#include "ir/storage.h"

uint64_t gk_alignment_of(AttributeList attributes, const Type *type) {
    uint64_t asked = gk_attribute_number(attributes, ATTRIBUTE_ALIGN, 1);
    return asked > type->alignment ? asked : type->alignment;
}

uint64_t gk_allocation_size(const Op *op) {
    uint64_t count = op->operands.count ? gk_constant(&op->operands.items[0])->bits : 1;
    return count * op->written->list.items[0]->element->size;
}

uint64_t gk_allocation_alignment(const Op *op) {
    return gk_alignment_of(op->attributes, op->written->list.items[0]->element);
}

bool gk_is_grid_constant(const Value *parameter) {
    return parameter->type->kind == TYPE_POINTER &&
           gk_attribute(gk_promises(parameter), ATTRIBUTE_GRID_CONSTANT);
}

const Type *gk_passed_type(const Value *parameter) {
    return gk_is_grid_constant(parameter) ? parameter->type->element : parameter->type;
}

uint64_t gk_parameter_alignment(const Value *parameter) {
    return gk_is_grid_constant(parameter)
               ? gk_alignment_of(gk_promises(parameter), parameter->type->element)
               : parameter->type->alignment;
}

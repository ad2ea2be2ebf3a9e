/* Addresses, loads, stores and allocations. */
#include "lower/lowering.h"

static Value *step(Lowering *lowering, Value *pointer, const Type *element, const Operand *index) {
    Value *count = gk_emit_resize(lowering, gk_operand(lowering, index),
                                  gk_integer_type(lowering->types, pointer->type->bits),
                                  gk_is_signed(gk_operand_type(index)));
    /* Not `inbounds`: an address may leave its object, as long as it is not used there. */
    return gk_emit_gep(lowering, element->in_memory, VALUES(pointer, count));
}

Value *gk_member_address(Lowering *lowering, Value *whole, const Type *type, uint64_t index) {
    const Type *offset_type = gk_integer_type(lowering->types, whole->type->bits);
    Value *offset = gk_emit_constant(lowering, offset_type, gk_member_offset(type, index));
    return gk_emit_gep(lowering, lowering->types->i8, VALUES(whole, offset));
}

Value *gk_address(Lowering *lowering, OperandList parts) {
    Value *pointer = gk_operand(lowering, &parts.items[0]);
    const Type *type = gk_operand_type(&parts.items[0])->element;
    for (uint32_t i = 1; i < parts.count; i++) {
        const Operand *index = &parts.items[i];
        if (i > 1 && type->kind == TYPE_STRUCT) {
            pointer = gk_member_address(lowering, pointer, type, gk_constant(index)->bits);
            type = type->fields[gk_constant(index)->bits];
        } else {
            type = i > 1 ? type->element : type;
            pointer = step(lowering, pointer, type, index);
        }
    }
    return pointer;
}

Value *gk_lower_gep(Lowering *lowering, const Op *op) {
    return gk_address(lowering, op->operands);
}

Value *gk_load(Lowering *lowering, const Type *type, Value *address) {
    Op *load = gk_emit_load(lowering, type->in_memory, address, type->alignment);
    return gk_to_register_form(lowering, load->results.items, type);
}

Op *gk_store(Lowering *lowering, const Type *type, Value *value, Value *address) {
    return gk_emit_store(lowering, gk_to_memory_form(lowering, value, type), address,
                         type->alignment);
}

/* `noalias` would let LLVM carry a value across a barrier; scopes do not. */
static void describe_access(Lowering *lowering, const Op *op, const Value *pointer,
                            LlvmAttributes *access) {
    const Value *origin = lowering->source->origins[pointer->id];
    access->alignment =
        (uint32_t)gk_attribute_number(op->attributes, ATTRIBUTE_ALIGN, access->alignment);
    if (gk_attribute(op->attributes, ATTRIBUTE_VOLATILE))
        access->flags = LLVM_VOLATILE;
    else if (origin && gk_is_readonly(origin))
        access->flags = LLVM_INVARIANT;
    else if (origin)
        access->alias_scope = lowering->lowered[origin->id].alias_scope;
}

Value *gk_lower_access(Lowering *lowering, const Op *op) {
    OperandList parts = gk_address_parts(&op->operands.items[0]);
    Value *address = gk_address(lowering, parts);
    const Type *type = op->code == OP_LOAD ? gk_result_type(op) : gk_type_of_operand(op, 1);
    Op *access =
        op->code == OP_LOAD
            ? gk_emit_load(lowering, type->in_memory, address, type->alignment)
            : gk_store(lowering, type, gk_operand(lowering, &op->operands.items[1]), address);
    describe_access(lowering, op, parts.items[0].value, access->llvm);
    return op->code == OP_LOAD ? gk_to_register_form(lowering, access->results.items, type) : NULL;
}

Value *gk_lower_allocate(Lowering *lowering, const Op *op) {
    if (op->code != OP_ALLOCA)
        return gk_emit_address(lowering, gk_shared_symbol(lowering, op));
    const Type *element = gk_result_type(op)->element;
    uint64_t count = gk_allocation_size(op) / element->size;
    const Type *type = count == 1 ? element : gk_array_type(lowering->types, element, count);
    return gk_emit_slot(lowering, type->in_memory, gk_allocation_alignment(op));
}

Value *gk_lower_address_of(Lowering *lowering, const Op *op) {
    return gk_emit_address(lowering, gk_global_symbol(lowering, gk_op_symbol(op)));
}

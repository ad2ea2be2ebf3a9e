/* Source values to lowered ones, and between their forms in registers and in memory. */
#include "lower/lowering.h"

Value *gk_operand(Lowering *lowering, const Operand *operand) {
    const Literal *constant = gk_constant(operand);
    if (constant)
        return gk_emit_constant(lowering, constant->type->in_register, constant->bits);
    const Lowered *lowered = &lowering->lowered[operand->value->id];
    const Type *type = operand->value->type;
    if (type->kind == TYPE_POINTER)
        return gk_emit_cast(lowering, OP_LLVM_ADDRSPACECAST, lowered->value, type->in_register);
    return lowered->is_address ? gk_load(lowering, type, lowered->value) : lowered->value;
}

Value *gk_uncast_pointer(const Lowering *lowering, const Operand *operand) {
    return lowering->lowered[operand->value->id].value;
}

Values gk_operands(Lowering *lowering, OperandList operands) {
    Values values = gk_new_values(lowering, operands.count);
    for (uint32_t i = 0; i < operands.count; i++)
        values.items[i] = gk_operand(lowering, &operands.items[i]);
    return values;
}

void gk_define(Lowering *lowering, const Value *source, Value *value) {
    lowering->lowered[source->id] = (Lowered){.value = value};
    if (!value->name)
        value->name = source->name;
}

void gk_define_arguments(Lowering *lowering, ValueList source, Block *block) {
    for (uint32_t i = 0; i < source.count; i++)
        gk_define(lowering, &source.items[i], &block->arguments.items[i]);
}

Block *gk_block_for(Lowering *lowering, const char *purpose, ValueList source) {
    TypeList types = {GK_NEW_ARRAY(lowering->arena, const Type *, source.count), source.count};
    for (uint32_t i = 0; i < source.count; i++)
        types.items[i] = source.items[i].type->in_register;
    return gk_new_block(lowering, purpose, types);
}

Value *gk_to_memory_form(Lowering *lowering, Value *value, const Type *type) {
    if (type->in_memory == type->in_register)
        return value;
    if (type->in_memory->kind != TYPE_ARRAY)
        return gk_emit_cast(lowering, type->kind == TYPE_POINTER ? OP_LLVM_PTRTOINT : OP_LLVM_ZEXT,
                            value, type->in_memory);
    Values lanes = gk_new_values(lowering, type->count);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] =
            gk_to_memory_form(lowering, gk_emit_member(lowering, value, i), type->element);
    return gk_emit_pack(lowering, type->in_memory, lanes);
}

Value *gk_to_register_form(Lowering *lowering, Value *stored, const Type *type) {
    if (type->in_memory == type->in_register)
        return stored;
    if (type->kind == TYPE_POINTER)
        return gk_emit_cast(lowering, OP_LLVM_INTTOPTR, stored, type->in_register);
    /* The host may have written any byte, and all but zero are true. */
    if (type->in_memory->kind != TYPE_ARRAY)
        return gk_emit_compare_with(lowering, "ne", stored, 0);
    Values lanes = gk_new_values(lowering, type->count);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] =
            gk_to_register_form(lowering, gk_emit_member(lowering, stored, i), type->element);
    return gk_emit_pack(lowering, type->in_register, lanes);
}

Value *gk_to_bits(Lowering *lowering, Value *value, const Type *type) {
    return gk_emit_cast(lowering, type->kind == TYPE_POINTER ? OP_LLVM_PTRTOINT : OP_LLVM_BITCAST,
                        gk_to_memory_form(lowering, value, type),
                        gk_integer_type(lowering->types, type->size * 8));
}

Value *gk_from_bits(Lowering *lowering, Value *bits, const Type *type) {
    Opcode code = type->kind == TYPE_POINTER ? OP_LLVM_INTTOPTR : OP_LLVM_BITCAST;
    return gk_to_register_form(lowering, gk_emit_cast(lowering, code, bits, type->in_memory), type);
}

Value *gk_get_member(Lowering *lowering, Value *whole, const Type *type, uint64_t index) {
    Value *member = gk_emit_member(lowering, whole, index);
    return gk_is_aggregate(type)
               ? gk_to_register_form(lowering, member, gk_member_type(type, index))
               : member;
}

Value *gk_pack_members(Lowering *lowering, const Type *type, Values members) {
    for (uint32_t i = 0; gk_is_aggregate(type) && i < members.count; i++)
        members.items[i] = gk_to_memory_form(lowering, members.items[i], gk_member_type(type, i));
    return gk_emit_pack(lowering, type->in_register, members);
}

Value *gk_map_lanes(Lowering *lowering, const Op *op, Values arguments, LaneLowering *lower_lane) {
    const Type *shape = arguments.items[0]->type;
    if (shape->kind != TYPE_VECTOR)
        return lower_lane(lowering, op, arguments);
    Values results = gk_new_values(lowering, shape->count);
    for (uint32_t lane = 0; lane < results.count; lane++) {
        Values lanes = gk_new_values(lowering, arguments.count);
        for (uint32_t i = 0; i < arguments.count; i++)
            lanes.items[i] = gk_emit_member(lowering, arguments.items[i], lane);
        results.items[lane] = lower_lane(lowering, op, lanes);
    }
    return gk_emit_pack(lowering, gk_shaped_like(lowering->types, shape, results.items[0]->type),
                        results);
}

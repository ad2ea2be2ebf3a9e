/* Building vectors, arrays and structs, and reaching their members. */
#include "lower/lowering.h"

/* Up to this many members, a computed index picks among registers; beyond, it goes to memory. */
enum { MOST_SELECTED_MEMBERS = 16 };

Value *gk_lower_pack(Lowering *lowering, const Op *op) {
    return gk_pack_members(lowering, gk_result_type(op), gk_operands(lowering, op->operands));
}

Value *gk_lower_splat(Lowering *lowering, const Op *op) {
    const Type *type = gk_result_type(op);
    Value *member = gk_operand(lowering, &op->operands.items[0]);
    if (type->kind == TYPE_ARRAY)
        member = gk_to_memory_form(lowering, member, type->element);
    return gk_emit_splat(lowering, type->in_register, member);
}

static Value *clamped_index(Lowering *lowering, const Op *op) {
    const Type *type = gk_type_of_operand(op, 1);
    const Type *wide = type->bits == 64 ? lowering->types->i64 : lowering->types->i32;
    Value *index = gk_emit_resize(lowering, gk_operand(lowering, &op->operands.items[1]), wide,
                                  gk_is_signed(type));
    return gk_emit_clamp(lowering, "umin", index, gk_type_of_operand(op, 0)->count - 1);
}

static Value *member_address(Lowering *lowering, const Op *op, Value *whole) {
    const Type *type = gk_type_of_operand(op, 0);
    const Literal *constant = gk_constant(&op->operands.items[1]);
    if (constant)
        return gk_member_address(lowering, whole, type, constant->bits);
    return gk_emit_gep(lowering, whole, clamped_index(lowering, op), type->element->size);
}

static Value *extract_from_parameter(Lowering *lowering, const Op *op, Value *whole) {
    Value *address = member_address(lowering, op, whole);
    if (!gk_has_members(gk_result_type(op)))
        return gk_load(lowering, gk_result_type(op), address);
    lowering->lowered[op->results.items[0].id] = (Lowered){address, .is_address = true};
    return NULL;
}

/* In these three, `member` is what to insert, or NULL to extract. */
static Value *by_constant(Lowering *lowering, const Type *type, Value *whole, uint64_t index,
                          Value *member) {
    if (!member)
        return gk_get_member(lowering, whole, type, index);
    if (gk_is_aggregate(type))
        member = gk_to_memory_form(lowering, member, gk_member_type(type, index));
    return gk_emit_insert(lowering, whole, index, member);
}

static Value *by_selecting(Lowering *lowering, const Op *op, Value *whole, Value *member) {
    const Type *type = gk_type_of_operand(op, 0);
    Value *index = clamped_index(lowering, op);
    Value *picked = NULL;
    Values members = gk_new_values(lowering, type->count);
    for (uint32_t i = 0; i < members.count; i++) {
        Value *is_this = gk_emit_compare_with(lowering, "eq", index, i);
        Value *old = gk_get_member(lowering, whole, type, i);
        if (member)
            members.items[i] = gk_emit_select(lowering, is_this, member, old);
        else
            picked = picked ? gk_emit_select(lowering, is_this, old, picked) : old;
    }
    return member ? gk_pack_members(lowering, type, members) : picked;
}

static Value *through_memory(Lowering *lowering, const Op *op, Value *whole, Value *member) {
    const Type *type = gk_type_of_operand(op, 0);
    Value *slot = gk_emit_slot(lowering, type->in_memory, type->alignment);
    gk_store(lowering, type, whole, slot);
    Value *address = member_address(lowering, op, slot);
    if (!member)
        return gk_load(lowering, type->element, address);
    gk_store(lowering, type->element, member, address);
    return gk_load(lowering, type, slot);
}

Value *gk_lower_member(Lowering *lowering, const Op *op) {
    const Operand *operands = op->operands.items;
    const Type *type = gk_operand_type(&operands[0]);
    if (op->code == OP_EXTRACT && operands[0].kind == OPERAND_VALUE &&
        lowering->lowered[operands[0].value->id].is_address)
        return extract_from_parameter(lowering, op, lowering->lowered[operands[0].value->id].value);
    Value *whole = gk_operand(lowering, &operands[0]);
    Value *member = op->code == OP_INSERT ? gk_operand(lowering, &operands[2]) : NULL;
    const Literal *constant = gk_constant(&operands[1]);
    if (constant)
        return by_constant(lowering, type, whole, constant->bits, member);
    if (type->count <= MOST_SELECTED_MEMBERS)
        return by_selecting(lowering, op, whole, member);
    return through_memory(lowering, op, whole, member);
}

/* Finds the pointer types under which one address may be seen with more than one element size.
 *
 * llc's vectoriser takes two addresses that step from one base by one index for the same, whatever
 * their elements: m[i, 0] and m[0, i] became one load. Steps that all count bytes are safe, but
 * hide constant offsets from llc, so they are kept for these types. */
#include "lower/lowering.h"

/* What memory of this type holds is seen anew too. */
static void mark(bool *has_views, const Type *type) {
    if (has_views[type->index])
        return;
    has_views[type->index] = true;
    if (type->element)
        mark(has_views, type->element);
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        mark(has_views, type->fields[i]);
}

static void mark_address(bool *has_views, OperandList parts) {
    for (uint32_t i = 2; i < parts.count; i++)
        if (!gk_constant(&parts.items[i]))
            mark(has_views, gk_operand_type(&parts.items[0]));
}

static void mark_op(bool *has_views, const Op *op) {
    Rule rule = gk_info(op)->rule;
    if (rule == RULE_ACCESS || rule == RULE_ATOMIC) {
        mark_address(has_views, gk_address_parts(&op->operands.items[0]));
    } else if (op->code == OP_DYNAMIC_SHARED) {
        mark(has_views, gk_result_type(op));
    } else if (op->code == OP_CAST || op->code == OP_BITCAST ||
               (op->code == OP_GEP && op->operands.count > 2)) {
        mark(has_views, gk_type_of_operand(op, 0));
        mark(has_views, gk_result_type(op));
    }
}

static void mark_block(bool *has_views, const Block *block) {
    for (const Op *op = block->first; op; op = op->next) {
        mark_op(has_views, op);
        for (const Region *region = op->regions; region; region = region->next)
            for (const Block *inner = region->first; inner; inner = inner->next)
                mark_block(has_views, inner);
    }
}

const bool *gk_find_views(const Module *module) {
    bool *has_views = GK_NEW_ARRAY(module->arena, bool, HASH_COUNT(module->types->table));
    mark_block(has_views, module->body);
    return has_views;
}

/* Tells LLVM how to unroll a loop.
 *
 * LLVM ignores a count for a loop in which threads meet, since the loop for the remainder would be
 * a second place to meet at. So such a loop is run in rounds of that many iterations, each with its
 * own exit test, and it is the round that LLVM unrolls. */
#include "lower/lowering.h"

static bool has_meeting(const Op *owner) {
    for (const Region *region = owner->regions; region; region = region->next)
        for (const Block *block = region->first; block; block = block->next)
            for (const Op *op = block->first; op; op = op->next)
                if (gk_info(op)->traits & MEETS || has_meeting(op))
                    return true;
    return false;
}

static uint64_t unroll_count(const Op *loop) {
    return loop ? gk_attribute_number(loop->attributes, ATTRIBUTE_UNROLL, 0) : 0;
}

Header gk_loop_header(Lowering *lowering, const Op *loop, Block *block) {
    if (unroll_count(loop) < 2 || !has_meeting(loop))
        return (Header){loop, block, block, block};
    TypeList types = gk_value_types(lowering, gk_block_values(lowering, block));
    return (Header){loop, block, gk_new_block(lowering, "round", types),
                    gk_new_block(lowering, "count", types)};
}

static void ask_to_unroll(Op *back_edge, uint64_t count) {
    back_edge->llvm->flags = LLVM_LOOP | LLVM_UNROLL;
    back_edge->llvm->number = count;
}

static void run_in_rounds(Lowering *lowering, const Header *header) {
    const Type *i32 = lowering->types->i32;
    Value *slot = gk_emit_slot(lowering, i32, i32->alignment);
    gk_start_block(lowering, header->entrance);
    gk_store(lowering, i32, gk_emit_constant(lowering, i32, 0), slot);
    gk_emit_jump(lowering, header->block, gk_block_values(lowering, header->entrance));

    gk_start_block(lowering, header->way_back);
    Values carried = gk_block_values(lowering, header->way_back);
    Value *done = gk_emit_with(lowering, OP_LLVM_ADD, gk_load(lowering, i32, slot), 1);
    gk_store(lowering, i32, done, slot);
    Block *next_round = gk_new_block(lowering, "next_round", (TypeList){0});
    Value *goes_on = gk_emit_compare_with(lowering, "ult", done, unroll_count(header->loop));
    ask_to_unroll(gk_emit_fork(lowering, goes_on, gk_successor(lowering, header->block, carried),
                               gk_successor(lowering, next_round, NO_VALUES)),
                  0);
    gk_start_block(lowering, next_round);
    ask_to_unroll(gk_emit_jump(lowering, header->entrance, carried), 1);
}

void gk_finish_loop(Lowering *lowering, const Header *header, Op *back_edge) {
    const Op *loop = header->loop;
    if (header->way_back != header->block)
        run_in_rounds(lowering, header);
    else if (loop && gk_attribute(loop->attributes, ATTRIBUTE_UNROLL))
        ask_to_unroll(back_edge, unroll_count(loop));
    else
        back_edge->llvm->flags =
            LLVM_LOOP | (loop && gk_has_constant_range(loop) ? LLVM_KNOWN_LENGTH : 0);
}

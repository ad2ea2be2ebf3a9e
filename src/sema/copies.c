/* Bounds the ops that `inline` and `unroll = N` make LLVM copy. Both multiply, so a few lines could
 * otherwise ask for more code than any machine can hold. */
#include "sema/checker.h"

typedef struct {
    bool is_reached;
    uint32_t next_call;
    uint64_t size; /* With all copies. It is 0 until known, as for a call that recurses. */
} Function;

typedef struct {
    Checker *checker;
    Function *functions; /* By symbol index. */
    GK_LIST(const Symbol *) stack;
    const Symbol *current;
    uint64_t written;
    uint64_t size;
} Tally;

static uint64_t inlined_size(const Tally *tally, const Op *op) {
    if (op->code != OP_CALL)
        return 0;
    const Symbol *callee = gk_op_symbol(op);
    return gk_attribute(callee->op->attributes, ATTRIBUTE_INLINE)
               ? tally->functions[callee->index].size
               : 0;
}

/* An upper bound: it is far too high for a range that runs backward. */
static uint64_t most_iterations(const Op *loop) {
    if (!gk_has_constant_range(loop))
        return UINT64_MAX;
    const Operand *range = loop->operands.items;
    uint64_t distance = gk_constant(&range[1])->bits - gk_constant(&range[0])->bits;
    uint64_t mask = gk_low_bits(gk_operand_type(&range[0])->bits);
    uint64_t step = gk_constant(&range[2])->bits;
    return step && distance ? ((distance & mask) - 1) / step + 1 : 1;
}

static uint64_t unrolled_times(const Op *op) {
    uint64_t asked = gk_attribute_number(op->attributes, ATTRIBUTE_UNROLL, 0);
    if (asked <= 1)
        return 1;
    uint64_t most = most_iterations(op);
    return asked < most ? asked : most;
}

/* The ops inside `owner` stand there `times` over, last multiplied by the loop `cause`. */
static bool count_ops(Tally *tally, const Op *owner, uint64_t times, const Op *cause) {
    for (const Region *region = owner->regions; region; region = region->next)
        for (const Block *block = region->first; block; block = block->next)
            for (const Op *op = block->first; op; op = op->next) {
                uint64_t inlined = inlined_size(tally, op);
                tally->written++;
                tally->size += times * (1 + inlined);
                if (tally->size - tally->written > GK_MAX_COPIED_OPS)
                    return FAIL(tally->checker, (inlined ? op : cause)->span,
                                "%s takes '@%s' over the limit of %d copied ops",
                                inlined ? "inlining this call" : "unrolling this loop",
                                tally->current->name->text, GK_MAX_COPIED_OPS);
                uint64_t unrolled = unrolled_times(op);
                if (!count_ops(tally, op, times * unrolled, unrolled > 1 ? op : cause))
                    return false;
            }
    return true;
}

static void measure(Tally *tally, const Symbol *function) {
    tally->current = function;
    tally->written = tally->size = 0;
    if (count_ops(tally, function->op, 1, function->op))
        tally->functions[function->index].size = tally->size;
}

static void reach(Tally *tally, const Symbol *function) {
    if (!tally->functions[function->index].is_reached)
        GK_PUSH(tally->checker->arena, &tally->stack, function);
    tally->functions[function->index].is_reached = true;
}

/* Callees are measured first. A chain of calls may be longer than the C stack is deep. */
void gk_check_copies(Checker *checker) {
    const Module *module = checker->module;
    Tally tally = {checker,
                   .functions = GK_NEW_ARRAY(checker->arena, Function, module->symbols.count)};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        reach(&tally, module->symbols.items[i]);
        while (tally.stack.count) {
            const Symbol *top = tally.stack.items[tally.stack.count - 1];
            const Ops *calls = &checker->facts[top->index].calls;
            uint32_t *next = &tally.functions[top->index].next_call;
            if (*next < calls->count) {
                reach(&tally, gk_op_symbol(calls->items[(*next)++]));
            } else {
                measure(&tally, top);
                tally.stack.count--;
            }
        }
    }
}

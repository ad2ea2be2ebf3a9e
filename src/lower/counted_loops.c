/* gk.for, whose counter never wraps, and its tiles. */
#include "lower/lowering.h"

/* The indices of a counted loop. */
typedef struct {
    Value *from;
    Value *below;
    Value *step;
    bool is_signed;
} Range;

/* The part of its range that a tiled loop runs inside the current tile. */
struct Tile {
    const Op *loop;
    Range range;
    const Tile *outer;
};

typedef struct {
    Range range;
    Value *last;           /* The counter goes on while it is below this; NULL for a step of 1. */
    bool has_wide_counter; /* The last argument of the header. */
    Header header;
    Block *latch;
    Block *exit;
} Loop;

static Values with_first(Lowering *lowering, Value *first, Values rest) {
    Values values = gk_new_values(lowering, rest.count + 1);
    values.items[0] = first;
    for (uint32_t i = 0; i < rest.count; i++)
        values.items[i + 1] = rest.items[i];
    return values;
}

static Values with_last(Lowering *lowering, Values rest, Value *last) {
    Values values = gk_new_values(lowering, rest.count + 1);
    memcpy(values.items, rest.items, rest.count * sizeof(Value *));
    values.items[rest.count] = last;
    return values;
}

static Value *widen(Lowering *lowering, const Range *range, Value *value) {
    return gk_emit_resize(lowering, value, lowering->types->i64, range->is_signed);
}

static Value *wide_counter(const Loop *loop) {
    ValueList arguments = loop->header.block->arguments;
    return loop->has_wide_counter ? &arguments.items[arguments.count - 1] : NULL;
}

static Value *is_below(Lowering *lowering, const Range *range, Value *left, Value *right) {
    return gk_emit_compare(lowering, range->is_signed ? "slt" : "ult", left, right);
}

static Value *is_positive(Lowering *lowering, const Range *range, Value *value) {
    return is_below(lowering, range, gk_emit_constant(lowering, value->type, 0), value);
}

/* `below - step`, saturated. Comparing the counter with this before it is stepped ends the loop
 * where the step would wrap, and costs nothing inside the loop. */
static Value *last_start(Lowering *lowering, const Range *range) {
    const Op *step = range->step->op;
    if (step && step->code == OP_LLVM_CONSTANT && step->llvm->number == 1)
        return NULL;
    uint64_t least = (uint64_t)range->is_signed << (range->step->type->bits - 1);
    Value *floor = gk_emit_with(lowering, OP_LLVM_ADD, range->step, least);
    Value *below = gk_emit_overloaded(lowering, range->is_signed ? "smax" : "umax",
                                      VALUES(range->below, floor));
    return gk_emit_binary(lowering, OP_LLVM_SUB, below, range->step);
}

/* Leaves the insertion point in the body, whose arguments are the counter, the carried values and
 * perhaps the wide counter. */
static Loop open_loop(Lowering *lowering, const Op *op, Range range, Values carried) {
    Values start = with_first(lowering, range.from, carried);
    bool has_wide_counter = op && range.from->type->bits < 64 && !gk_has_constant_range(op) &&
                            gk_constant(&op->operands.items[2]);
    if (has_wide_counter)
        start = with_last(lowering, start, widen(lowering, &range, range.from));
    Loop loop = {
        .range = range,
        .has_wide_counter = has_wide_counter,
        .last = last_start(lowering, &range),
        .header = gk_loop_header(lowering, op,
                                 gk_new_block(lowering, "body", gk_value_types(lowering, start))),
        .latch = gk_new_block(lowering, "next", gk_value_types(lowering, carried)),
        .exit = gk_new_block(lowering, "done", gk_value_types(lowering, carried)),
    };
    Value *enters = is_below(lowering, &range, range.from, range.below);
    if (loop.last)
        enters = gk_emit_binary(lowering, OP_LLVM_AND, enters,
                                is_positive(lowering, &range, range.step));
    gk_emit_fork(lowering, enters, gk_successor(lowering, loop.header.entrance, start),
                 gk_successor(lowering, loop.exit, carried));
    gk_start_block(lowering, loop.header.block);
    return loop;
}

static void close_loop(Lowering *lowering, const Loop *loop) {
    gk_start_block(lowering, loop->latch);
    const Range *range = &loop->range;
    Value *counter = &loop->header.block->arguments.items[0];
    Value *next = gk_emit_binary(lowering, OP_LLVM_ADD, counter, range->step);
    next->op->llvm->flags = range->is_signed ? LLVM_NSW : LLVM_NUW;
    Value *goes_on = loop->last ? is_below(lowering, range, counter, loop->last)
                                : is_below(lowering, range, next, range->below);
    Values carried = gk_block_values(lowering, loop->latch);
    Values again = with_first(lowering, next, carried);
    if (loop->has_wide_counter)
        again = with_last(lowering, again,
                          gk_emit_binary(lowering, OP_LLVM_ADD, wide_counter(loop),
                                         widen(lowering, range, range->step)));
    Op *back_edge =
        gk_emit_fork(lowering, goes_on, gk_successor(lowering, loop->header.way_back, again),
                     gk_successor(lowering, loop->exit, carried));
    gk_finish_loop(lowering, &loop->header, back_edge);
}

static Range written_range(Lowering *lowering, const Op *op) {
    Values bounds = gk_operands(lowering, (OperandList){op->operands.items, 3});
    return (Range){bounds.items[0], bounds.items[1], bounds.items[2],
                   gk_is_signed(gk_type_of_operand(op, 0))};
}

static void lower_counted_loop(Lowering *lowering, const Op *op, Range range) {
    Loop loop =
        open_loop(lowering, op, range, gk_operands(lowering, gk_operands_from(op->operands, 3)));
    ValueList arguments = op->regions->first->arguments;
    gk_define_arguments(lowering, arguments, loop.header.block);
    lowering->lowered[arguments.items[0].id].wide = wide_counter(&loop);
    gk_lower_region(lowering, op->regions, loop.latch, loop.exit);
    close_loop(lowering, &loop);
    gk_continue_after(lowering, op, loop.exit);
}

static bool is_defined_inside(const Operand *operand, const Op *outermost) {
    if (gk_constant(operand))
        return false;
    const Op *owner = operand->value->block->parent->parent;
    while (owner && owner != outermost)
        owner = gk_parent_op(owner);
    return owner != NULL;
}

/* The tiled loop that is all the work of this one's body and has the same range each time. */
static const Op *directly_nested(const Op *loop, const Op *outermost) {
    const Op *inner = loop->regions->first->first;
    while (gk_info(inner)->traits & PURE)
        inner = inner->next;
    if (inner->code != OP_FOR || !gk_attribute(inner->attributes, ATTRIBUTE_TILE) ||
        inner->next->code != OP_YIELD)
        return NULL;
    for (uint32_t i = 0; i < inner->operands.count; i++)
        if (is_defined_inside(&inner->operands.items[i], outermost))
            return NULL;
    return inner;
}

/* The tile's size rounded up to whole steps, so that tiling visits the same indices; or 0, for no
 * tiles, if the step is not positive. */
static Value *tile_span(Lowering *lowering, const Range *range, uint64_t size) {
    const Type *type = range->step->type;
    Value *is_stepping = is_positive(lowering, range, range->step);
    Value *step =
        gk_emit_select(lowering, is_stepping, range->step, gk_emit_constant(lowering, type, 1));
    Value *steps =
        gk_emit_binary(lowering, OP_LLVM_UDIV, gk_emit_constant(lowering, type, size - 1), step);
    Value *span =
        gk_emit_binary(lowering, OP_LLVM_MUL, gk_emit_with(lowering, OP_LLVM_ADD, steps, 1), step);
    return gk_emit_select(lowering, is_stepping, span, gk_emit_constant(lowering, type, 0));
}

/* Opens the loop over the tiles of `op`, then of those directly inside it, then runs the nest. */
static void lower_tile_loops(Lowering *lowering, const Op *op, const Op *outermost) {
    if (!op) {
        gk_lower_for(lowering, outermost);
        return;
    }
    Range whole = written_range(lowering, op);
    Value *span =
        tile_span(lowering, &whole, gk_attribute_number(op->attributes, ATTRIBUTE_TILE, 1));
    Loop loop = open_loop(lowering, NULL, (Range){whole.from, whole.below, span, whole.is_signed},
                          NO_VALUES);
    Value *start = &loop.header.block->arguments.items[0];
    Value *rest = gk_emit_binary(lowering, OP_LLVM_SUB, whole.below, start);
    Value *end = gk_emit_binary(lowering, OP_LLVM_ADD, start,
                                gk_emit_overloaded(lowering, "umin", VALUES(rest, span)));

    Tile tile = {op, {start, end, whole.step, whole.is_signed}, lowering->tiles};
    lowering->tiles = &tile;
    lower_tile_loops(lowering, directly_nested(op, outermost), outermost);
    lowering->tiles = tile.outer;

    gk_emit_jump(lowering, loop.latch, NO_VALUES);
    close_loop(lowering, &loop);
    gk_start_block(lowering, loop.exit);
}

Value *gk_lower_for(Lowering *lowering, const Op *op) {
    const Tile *tile = lowering->tiles;
    while (tile && tile->loop != op)
        tile = tile->outer;
    if (!tile && gk_attribute(op->attributes, ATTRIBUTE_TILE))
        lower_tile_loops(lowering, op, op);
    else
        lower_counted_loop(lowering, op, tile ? tile->range : written_range(lowering, op));
    return NULL;
}

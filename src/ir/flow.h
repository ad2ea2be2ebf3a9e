/* Control flow within one region: what is reachable, and what dominates what. */
#ifndef GK_IR_FLOW_H
#define GK_IR_FLOW_H

#include "ir/ir.h"

struct Flow {
    /* The reachable blocks, each after its dominators; then the others, as written. */
    Block **order;
    uint32_t reachable_count;
    uint32_t *position; /* By block index: where it is in `order`. */
    /* By position: the block's number in a walk of the dominator tree, and its subtree's size. */
    uint32_t *tree_number;
    uint32_t *tree_size;
};

/* Follows the resolved successors of each block's last op, in nearly linear time. */
Flow *gk_analyze_flow(Arena *arena, const Region *region);
bool gk_is_reachable(const Block *block);
/* For blocks of one region. A block dominates itself, and any block an unreachable one. */
bool gk_dominates(const Block *dominator, const Block *block);

#endif

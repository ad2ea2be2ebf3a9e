/* A kernel's launch bounds. ptxas lets some impossible ones pass, and ignores others. */
#include "sema/checker.h"

static void check_block(Checker *checker, const Attribute *block, const Attribute *max_threads) {
    if (block->number > GK_MAX_BLOCK_THREADS)
        gk_error(checker->diagnostics, block->value.span,
                 "this block has %" PRIu64 " threads, over the limit of %d", block->number,
                 GK_MAX_BLOCK_THREADS);
    else if (block->extent[2] > GK_MAX_BLOCK_DEPTH)
        gk_error(checker->diagnostics, block->value.span,
                 "a block has at most %d threads in its third dimension", GK_MAX_BLOCK_DEPTH);
    else if (max_threads && max_threads->number < block->number)
        gk_error(checker->diagnostics, max_threads->span,
                 "'max_threads' is %" PRIu64 ", but 'block_size' has %" PRIu64 " threads",
                 max_threads->number, block->number);
}

static void check_occupancy(Checker *checker, const Attribute *min_blocks,
                            const Attribute *threads) {
    const Target *target = checker->target;
    if (!threads) {
        gk_error(checker->diagnostics, min_blocks->span,
                 "'min_blocks' needs 'block_size' or 'max_threads'");
        return;
    }
    uint64_t fitting =
        target->threads_per_multiprocessor / gk_round_up(threads->number, GK_WARP_SIZE);
    if (fitting > target->blocks_per_multiprocessor)
        fitting = target->blocks_per_multiprocessor;
    if (min_blocks->number > fitting && threads->number <= GK_MAX_BLOCK_THREADS)
        gk_error(checker->diagnostics, min_blocks->span,
                 "'min_blocks' is %" PRIu64 ", but a multiprocessor of %s holds at most %" PRIu64
                 " block%s of %" PRIu64 " threads",
                 min_blocks->number, target->name, fitting, gk_plural(fitting), threads->number);
}

static void check_grid(Checker *checker, const Attribute *grid, const Attribute *cluster) {
    if (grid->extent[1] > GK_MAX_GRID_HEIGHT || grid->extent[2] > GK_MAX_GRID_HEIGHT)
        gk_error(checker->diagnostics, grid->value.span,
                 "a grid has at most %d blocks in its second and third dimensions",
                 GK_MAX_GRID_HEIGHT);
    for (size_t i = 0; cluster && i < GK_COUNT(grid->extent); i++) {
        if (grid->extent[i] % cluster->extent[i]) {
            gk_error(checker->diagnostics, grid->value.span,
                     "'grid_size' must be a multiple of 'cluster_size'");
            return;
        }
    }
}

void gk_check_launch(Checker *checker, const Op *kernel) {
    const Attribute *block = gk_attribute(kernel->attributes, ATTRIBUTE_BLOCK_SIZE);
    const Attribute *max_threads = gk_attribute(kernel->attributes, ATTRIBUTE_MAX_THREADS);
    const Attribute *min_blocks = gk_attribute(kernel->attributes, ATTRIBUTE_MIN_BLOCKS);
    const Attribute *cluster = gk_attribute(kernel->attributes, ATTRIBUTE_CLUSTER_SIZE);
    const Attribute *grid = gk_attribute(kernel->attributes, ATTRIBUTE_GRID_SIZE);
    bool are_all_known = !gk_attribute(kernel->attributes, ATTRIBUTE_UNKNOWN);
    if (block)
        check_block(checker, block, max_threads);
    if (min_blocks && are_all_known)
        check_occupancy(checker, min_blocks, block ? block : max_threads);
    if (cluster &&
        gk_expect_target(checker, cluster->span, "cluster_size", GK_FIRST_CLUSTER_TARGET) &&
        cluster->number > GK_MAX_CLUSTER_BLOCKS)
        gk_error(checker->diagnostics, cluster->value.span,
                 "this cluster has %" PRIu64 " blocks, over the limit of %d", cluster->number,
                 GK_MAX_CLUSTER_BLOCKS);
    if (grid)
        check_grid(checker, grid, cluster);
}

/* uthash on the arena. A function that adds to a table has a variable called `arena`. */
#ifndef GK_SUPPORT_HASH_H
#define GK_SUPPORT_HASH_H

#include "support/arena.h"

#define uthash_malloc(size) gk_allocate(arena, size)
#define uthash_free(memory, size) ((void)0)
#define uthash_fatal(message) __builtin_unreachable()
#include <uthash.h>

#endif

/* All that gkc says on standard error. */
#ifndef GK_TOOLS_GKC_MESSAGES_H
#define GK_TOOLS_GKC_MESSAGES_H

#include "tools/gkc/options.h"

void gk_show_messages(Compilation *compilation, const Options *options);

#endif

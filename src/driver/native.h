/* The GPU of this machine. */
#ifndef GK_DRIVER_NATIVE_H
#define GK_DRIVER_NATIVE_H

#include "ir/target.h"
#include "support/diagnostics.h"

/* The target of the CUDA driver's first device, or NULL after an error. */
const Target *gk_native_target(Diagnostics *diagnostics);

#endif

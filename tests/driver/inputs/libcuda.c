/* Stands in for the CUDA driver. There is a GPU if CAPABILITY is set, as to 86 for sm_86. */
#include <stdlib.h>

enum { NO_DEVICE = 100, COMPUTE_CAPABILITY_MAJOR = 75 };

int cuInit(unsigned flags) {
    (void)flags;
    return getenv("CAPABILITY") ? 0 : NO_DEVICE;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    (void)device;
    const char *setting = getenv("CAPABILITY");
    if (!setting)
        return NO_DEVICE;
    int capability = (int)strtol(setting, NULL, 10);
    *value = attribute == COMPUTE_CAPABILITY_MAJOR ? capability / 10 : capability % 10;
    return 0;
}

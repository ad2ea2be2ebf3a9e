#include "driver/native.h"

#include <dlfcn.h>

enum { COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };

/* Gives the driver's error code. */
static int ask_driver(void *driver, int *major, int *minor) {
    int (*initialize)(unsigned) = (int (*)(unsigned))dlsym(driver, "cuInit");
    int (*get_device)(int *, int) = (int (*)(int *, int))dlsym(driver, "cuDeviceGet");
    int (*get_attribute)(int *, int, int) =
        (int (*)(int *, int, int))dlsym(driver, "cuDeviceGetAttribute");
    int device = 0;
    int error = initialize && get_device && get_attribute ? initialize(0) : -1;
    if (!error)
        error = get_device(&device, 0);
    if (!error)
        error = get_attribute(major, COMPUTE_CAPABILITY_MAJOR, device);
    return error ? error : get_attribute(minor, COMPUTE_CAPABILITY_MINOR, device);
}

const Target *gk_native_target(Diagnostics *diagnostics) {
    /* It stays loaded: once initialised, the driver has threads of its own. */
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    int major = 0;
    int minor = 0;
    int error = driver ? ask_driver(driver, &major, &minor) : 0;
    const Target *target = gk_find_target(gk_format(diagnostics->arena, "sm_%d%d", major, minor));
    if (target)
        return target;
    if (!driver)
        gk_error(diagnostics, GK_NOWHERE, "the target 'native' needs the CUDA driver: %s",
                 dlerror());
    else if (error)
        gk_error(diagnostics, GK_NOWHERE,
                 "the target 'native' needs a GPU, and the CUDA driver finds none (error %d)",
                 error);
    else
        gk_error(diagnostics, GK_NOWHERE,
                 "this machine's GPU is sm_%d%d, which gkc does not compile for", major, minor);
    gk_note(diagnostics, GK_NOWHERE, "name a target, as in --arch=sm_90");
    return NULL;
}

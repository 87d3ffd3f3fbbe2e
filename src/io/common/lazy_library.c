#include "io/common/lazy_library.h"

#include <dlfcn.h>
#include <string.h>

static trl_status open_library(lazy_library *library, trl_error *error) {
    const char *soname = strrchr(library->path, '/') + 1;
    void *handle = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    if (!handle) {
        error_set(error, TRL_ERROR_FILE, "%s need %s, which cannot be loaded: %s", library->purpose,
                  soname, dlerror());
        if (!(handle = dlopen(library->path, RTLD_LAZY | RTLD_LOCAL)))
            return TRL_ERROR_FILE;
    }
    for (size_t k = 0; library->names[k]; k++) {
        void *function = dlsym(handle, library->names[k]);
        if (!function)
            return FAIL(error, TRL_ERROR_FILE, "%s need %s, which lacks %s", library->purpose,
                        soname, library->names[k]);
        memcpy((char *)library->table + k * sizeof function, &function, sizeof function);
    }
    library->handle = handle;
    return TRL_OK;
}

trl_status lazy_library_load(lazy_library *library, trl_error *error) {
    trl_error own;
    pthread_mutex_lock(&library->lock);
    trl_status status = library->handle ? TRL_OK : open_library(library, &own);
    pthread_mutex_unlock(&library->lock);
    return status == TRL_OK ? TRL_OK : error_copy(error, &own);
}

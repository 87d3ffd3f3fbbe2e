/* What C libraries do in different ways: locales, aligned memory and shared libraries. */
#include "base/native.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

plain_locale locale_enter(void) {
    locale_t own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return (plain_locale){.own = own, .before = own ? uselocale(own) : NULL};
}

void locale_leave(plain_locale held) {
    if (!held.own)
        return;
    uselocale(held.before);
    freelocale(held.own);
}

void *aligned_block_new(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void aligned_block_free(void *block) {
    free(block);
}

void *native_library_open(const char *file, trl_error *why) {
    void *handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        error_set(why, TRL_ERROR_FILE, "%s", dlerror());
    return handle;
}

library_function native_library_find(void *handle, const char *name) {
    /* ISO C has no cast from a pointer to data to a pointer to a function. */
    void *symbol = dlsym(handle, name);
    library_function function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

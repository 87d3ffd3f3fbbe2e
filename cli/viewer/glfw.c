#include "viewer/glfw.h"

#include <dlfcn.h>

#define LIBRARY "libglfw.so.3"

glfw_functions glfw;

trl_status load_glfw(trl_error *error) {
    static const struct {
        const char *name;
        void *pointer;
    } wanted[] = {
#define ENTRY(name) {"glfw" #name, &glfw.name},
        GLFW_FUNCTIONS(ENTRY)
#undef ENTRY
    };
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
    for (size_t k = 0; k < COUNT_OF(wanted); k++) {
        void *symbol = library ? dlsym(library, wanted[k].name) : NULL;
        if (!symbol)
            return set_error(error, TRL_ERROR_DEVICE,
                             "the viewer needs GLFW (%s); install libglfw3, or draw to a file with "
                             "terrella render",
                             dlerror());
        memcpy(wanted[k].pointer, &symbol, sizeof symbol);
    }
    return TRL_OK;
}

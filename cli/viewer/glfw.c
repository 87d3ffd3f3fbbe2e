#include "viewer/glfw.h"

glfw_functions glfw;

trl_status load_glfw(trl_error *error) {
    static const char *const names[] = {GLFW_FUNCTIONS(LIBRARY_NAME) NULL};
    static shared_library library = {
        .file = LIBRARY_FILE("libglfw.so.3", "glfw3.dll"),
        .function_names = names,
        .functions = &glfw,
    };
    trl_error cause;
    if (library_load(&library, &cause) != TRL_OK)
        return FAIL(error, TRL_ERROR_DEVICE,
                    "the viewer needs GLFW (%s); install libglfw3, or draw to a file with "
                    "terrella render",
                    cause.message);
    return TRL_OK;
}

#include "io/models/assimp.h"

struct assimp_functions assimp;

trl_status assimp_load(trl_error *error) {
    static const char *const function_names[] = {ASSIMP_FUNCTIONS(LIBRARY_NAME) NULL};
    static shared_library library = {.file = ASSIMP_LIBRARY,
                                     .purpose = "model files",
                                     .function_names = function_names,
                                     .functions = &assimp};
    return library_load(&library, error);
}

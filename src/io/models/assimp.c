#include "io/models/assimp.h"

#include <string.h>

struct assimp_functions assimp;

trl_status assimp_load(trl_error *error) {
    static const char *const function_names[] = {ASSIMP_FUNCTIONS(LIBRARY_NAME) NULL};
    static shared_library library = {.file = ASSIMP_LIBRARY,
                                     .purpose = "model files",
                                     .remedy = "Assimp (on Debian, libassimp-dev)",
                                     .function_names = function_names,
                                     .functions = &assimp};
    return library_load(&library, error);
}

double metadata_number(const struct aiMetadata *metadata, const char *key, double fallback) {
    for (unsigned k = 0; metadata && k < metadata->mNumProperties; k++) {
        if (strcmp(metadata->mKeys[k].data, key) != 0)
            continue;
        const void *value = metadata->mValues[k].mData;
        switch (metadata->mValues[k].mType) {
        case AI_BOOL:
            return *(const bool *)value;
        case AI_INT32:
            return *(const int32_t *)value;
        case AI_FLOAT:
            return *(const float *)value;
        case AI_DOUBLE:
            return *(const double *)value;
        default:
            return fallback;
        }
    }
    return fallback;
}

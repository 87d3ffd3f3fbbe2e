#include "io/models/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Undoes a URI's escapes, such as %20, and turns Windows' backslashes round. */
static void decode_name(const char *name, char *decoded) {
    for (const char *c = name; *c; c++) {
        if (c[0] == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            const char digits[] = {c[1], c[2], 0};
            *decoded++ = (char)strtol(digits, NULL, 16);
            c += 2;
        } else if (*c == '\\') {
            *decoded++ = '/';
        } else {
            *decoded++ = *c;
        }
    }
    *decoded = 0;
}

/* A URL is left as it is, so that the refusal to fetch it names it. */
static trl_status path_from_model(const char *model, const char *name, char path[PATH_SIZE],
                                  trl_error *error) {
    return is_remote(name) ? path_copy(name, path, error) : path_beside(model, name, path, error);
}

trl_status model_neighbour(const char *model, const char *name, char path[PATH_SIZE],
                           trl_error *error) {
    TRY(path_from_model(model, name, path, error));
    if (path_exists(path))
        return TRL_OK;

    /* The name has just fitted in a path, and decoding never lengthens it. */
    char decoded[PATH_SIZE];
    decode_name(name, decoded);
    TRY(path_from_model(model, decoded, path, error));
    if (path_exists(path))
        return TRL_OK;

    /* Exporters write the paths of the artist's own machine. */
    const char *last_slash = strrchr(decoded, '/');
    char beside[PATH_SIZE];
    if (last_slash && path_beside(model, last_slash + 1, beside, NULL) == TRL_OK &&
        path_exists(beside))
        memcpy(path, beside, PATH_SIZE);
    return TRL_OK;
}

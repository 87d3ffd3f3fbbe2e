#include "io/models/files.h"

#include "io/pictures/texture.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PATH_PARTS 16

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

/* Looks for `name` in `folder`, which starts from the model's own and is empty or ends in a slash.
 * `path` is changed only if it is found. */
static bool find_in(const char *model, const char *folder, const char *name, char path[PATH_SIZE]) {
    char relative[PATH_SIZE];
    char whole[PATH_SIZE];
    if (snprintf(relative, sizeof relative, "%s%s", folder, name) >= PATH_SIZE ||
        path_beside(model, relative, whole, NULL) != TRL_OK || !path_match_case(whole))
        return false;
    memcpy(path, whole, PATH_SIZE);
    return true;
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
    /* Exporters write the paths of the artist's own machine, so the name alone is tried too. */
    if (!find_in(model, "", decoded, path))
        find_in(model, "", path_last_part(decoded), path);
    return TRL_OK;
}

/* The ends of the path that the model gives, longest first: "bark/oak.png", and then "oak.png". */
static bool find_by_end(const char *model, const char *folder, const char *name,
                        char path[PATH_SIZE]) {
    const char *end = name;
    for (int parts = 0; parts < MAX_PATH_PARTS; parts++) {
        end += strspn(end, "/");
        if (find_in(model, folder, end, path))
            return true;
        end = strchr(end, '/');
        if (!end)
            return false;
    }
    return find_in(model, folder, path_last_part(name), path);
}

/* FBX's tools unpack textures to NAME.fbm, and SketchUp's go in NAME. */
static bool find_by_model_name(const char *model, const char *name, char path[PATH_SIZE]) {
    static const char *const endings[] = {".fbm", "", "_textures"};
    const char *own_name = path_last_part(model);
    const char *dot = strrchr(own_name, '.');
    int stem_size = dot ? (int)(dot - own_name) : 0;
    for (size_t k = 0; k < COUNT_OF(endings); k++) {
        char folder[PATH_SIZE];
        snprintf(folder, sizeof folder, "./%.*s%s/", stem_size, own_name, endings[k]);
        if (find_in(model, folder, path_last_part(name), path))
            return true;
    }
    return false;
}

static bool find_nearby(const char *model, const char *name, char path[PATH_SIZE]) {
    static const char *const folders[] = {
        "",         "textures/",  "texture/",      "tex/",        "maps/",
        "images/",  "materials/", "../textures/",  "../texture/", "../tex/",
        "../maps/", "../images/", "../materials/", "../"};
    char decoded[PATH_SIZE];
    decode_name(name, decoded);
    if (find_by_model_name(model, decoded, path))
        return true;
    for (size_t k = 0; k < COUNT_OF(folders); k++)
        if (find_by_end(model, folders[k], decoded, path))
            return true;
    return false;
}

trl_status model_read_texture(const trl_host *host, const char *model, const char *name,
                              trl_image *image, trl_error *error) {
    char path[PATH_SIZE];
    TRY(model_neighbour(model, name, path, error));
    if (!path_exists(path) && find_nearby(model, name, path))
        host_log(host, TRL_LOG_NOTE, "%s: texture %s is taken to be %s", model, name, path);
    return texture_read(host, path, MAX_MODEL_FILE, image, error);
}

/* From a scene's name to its JSON: a preset, a scene file, or a raster alone. */
#include "io/common/json_text.h"
#include "io/scenes/scene.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_SCENE_FILE (256u << 20)

bool is_scene_file(const char *name) {
    struct stat info;
    if (has_ending(name, ".json .jsonc"))
        return true;
    if (stat(name, &info) != 0)
        return false;
    /* Only a scene file can come down a pipe. */
    if (!S_ISREG(info.st_mode))
        return !S_ISDIR(info.st_mode);
    char start[256];
    size_t size = file_start(name, start, sizeof start);
    const char *first = start + strspn(start, BYTE_ORDER_MARK " \t\r\n");
    return strlen(start) == size && *first == '{' && first[1 + strspn(first + 1, " \t\r\n")] == '"';
}

trl_status scene_path(const trl_scene *scene, const char *name, char path[PATH_SIZE],
                      trl_error *error) {
    if (scene->raster_alone || is_remote(name))
        return path_beside(NULL, scene->raster_alone ? scene->name : name, path, error);
    TRY(path_beside(scene->from_file ? scene->name : NULL, name, path, error));
    /* A scene that was written on Windows. */
    struct stat info;
    if (stat(path, &info) == 0)
        return TRL_OK;
    if (strpbrk(name, "\b\f\n\r\t"))
        return FAIL(error, TRL_ERROR_FILE,
                    "in the path that begins \"%.*s\", a \\ and a letter were taken for one "
                    "character; write it with / or with \\\\",
                    (int)strcspn(name, "\b\f\n\r\t"), name);
    for (char *c = path + strlen(path) - strlen(name); (c = strchr(c, '\\'));)
        *c = '/';
    return TRL_OK;
}

static trl_status parse(const file_bytes *contents, json_t **root, trl_error *error) {
    TRY(json_parse_typed(contents, root, error));
    if (!json_is_object(*root))
        return FAIL(error, TRL_ERROR_FORMAT, "a scene must be an object, in braces");
    uint32_t version = 0;
    if (!json_object_get(*root, "version"))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"version\" is missing; begin the scene with \"version\": %d", SCENE_VERSION);
    TRY(read_field(json_object_get(*root, "version"), &(field)REQUIRED("version", WHOLE, &version),
                   error));
    return version == SCENE_VERSION
               ? TRL_OK
               : FAIL(error, TRL_ERROR_FORMAT,
                      "it is a scene of version %u; this Terrella reads version %d", version,
                      SCENE_VERSION);
}

/* Objects merge key by key; anything else replaces the preset's. */
static trl_status merge_preset(json_t **root, trl_error *error) {
    static const char *const presets[] = {"earthlike", "moonlike", "island", NULL};
    const char *name = NULL;
    unsigned chosen;
    TRY(read_field(json_object_get(*root, "preset"), &(field)OPTIONAL("preset", TEXT, &name),
                   error));
    if (!name)
        return TRL_OK;
    TRY(read_choice("preset", name, presets, &chosen, error));
    json_t *merged = json_loads(preset_text(presets[chosen]), 0, NULL);
    int failed = json_object_update_recursive(merged, *root);
    json_decref(*root);
    *root = merged;
    return failed ? FAIL_MEMORY(error) : TRL_OK;
}

trl_status scene_json(trl_scene *scene, json_t **root, trl_error *error) {
    const char *name = scene->name, *preset = preset_text(name);
    struct stat info;
    if (!preset && !is_remote(name) && stat(name, &info) != 0)
        return FAIL(error, TRL_ERROR_FILE, "%s: %s%s", name, strerror(errno),
                    strpbrk(name, "./") ? "" : "; the presets are earthlike, moonlike and island");
    scene->from_file = !preset && is_scene_file(name);
    scene->raster_alone = !preset && !scene->from_file;
    if (!scene->from_file) {
        /* scene_path supplies the raster's name, which need not be UTF-8. */
        *root = json_loads(preset ? preset : "{\"version\": 1, \"elevation\": [{\"file\": \"\"}]}",
                           0, NULL);
        return *root ? TRL_OK : FAIL_MEMORY(error);
    }
    file_bytes contents;
    TRY(stream_read(&scene->host, name, MAX_SCENE_FILE, &contents, error));
    trl_status status = parse(&contents, root, error);
    host_free(&scene->host, contents.bytes);
    return under_key(status == TRL_OK ? merge_preset(root, error) : status, name, error);
}

/* From a scene's name to its JSON: a preset, a scene file, or files of data. */
#include "io/common/text.h"
#include "base/presets.h"
#include "io/common/json_text.h"
#include "io/rasters/raster.h"
#include "io/scenes/scene.h"
#include "io/tiles/tiles.h"
#include "io/vectors/file.h"

#include <errno.h>
#include <string.h>

#define MAX_SCENE_FILE (256 * MEBIBYTE)

/* What JSON makes of the \b, \f, \n, \r and \t in a Windows path. */
#define ESCAPED_LETTERS "\b\f\n\r\t"

/* scene_path supplies the raster's name, which need not be UTF-8 as JSON must. */
#define RASTER_ALONE "{\"version\": 1, \"elevation\": [{\"file\": \"\"}]}"
#define EMPTY_SCENE "{\"version\": 1}"

/* A brace, and then the quote of a key. */
static bool begins_like_json_object(const char *name) {
    char start[256];
    size_t size = file_start(name, start, sizeof start);
    bool is_text = strlen(start) == size;
    const char *first = start + strspn(start, BYTE_ORDER_MARK WHITE_SPACE);
    if (!is_text || *first != '{')
        return false;
    const char *second = first + 1 + strspn(first + 1, WHITE_SPACE);
    return *second == '"';
}

bool is_scene_file(const char *name) {
    /* These are JSON too. */
    if (has_ending(name, ".gltf") || holds_geojson(name))
        return false;
    if (has_ending(name, ".json .jsonc"))
        return true;
    file_facts facts;
    if (!file_facts_of(name, &facts) || facts.is_folder)
        return false;
    /* Only a scene file can come down a pipe. */
    return !facts.is_regular || begins_like_json_object(name);
}

trl_status scene_path(const trl_scene *scene, const char *name, char path[PATH_SIZE],
                      trl_error *error) {
    if (scene->origin == FROM_RASTER)
        return path_copy(scene->name, path, error);
    if (is_remote(name) || scene->origin == FROM_LIST)
        return path_copy(name, path, error);
    TRY(path_beside(scene->origin == FROM_SCENE_FILE ? scene->name : NULL, name, path, error));
    if (path_exists(path))
        return TRL_OK;

    /* The scene may have been written on Windows. */
    if (strpbrk(name, ESCAPED_LETTERS))
        return FAIL(error, TRL_ERROR_FILE,
                    "in the path that begins \"%.*s\", a \\ and a letter were taken for one "
                    "character; write it with / or with \\\\",
                    (int)strcspn(name, ESCAPED_LETTERS), name);
    for (char *c = path + strlen(path) - strlen(name); *c; c++)
        if (*c == '\\')
            *c = '/';
    return TRL_OK;
}

static trl_status check_version(const json_t *root, trl_error *error) {
    json_t *stated = json_object_get(root, "version");
    if (!stated && (json_object_get(root, "features") || json_object_get(root, "geometry")))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is GeoJSON, and not a scene; give it the ending .geojson");
    if (!stated)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"version\" is missing; begin the scene with \"version\": %d", SCENE_VERSION);
    uint32_t version = 0;
    TRY(read_field(stated, REQUIRED("version", WHOLE, &version), error));
    if (version != SCENE_VERSION)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is a scene of version %u; this Terrella reads version %d", version,
                    SCENE_VERSION);
    return TRL_OK;
}

/* Objects merge key by key; anything else replaces the preset's. */
static trl_status merge_preset(json_t **root, trl_error *error) {
    const char *name = NULL;
    TRY(read_field(json_object_get(*root, "preset"), OPTIONAL("preset", TEXT, &name), error));
    if (!name)
        return TRL_OK;
    unsigned chosen;
    TRY(read_choice("preset", name, preset_names, &chosen, error));
    json_t *merged = json_loads(preset_text(preset_names[chosen]), 0, NULL);
    bool failed = json_object_update_recursive(merged, *root) != 0;
    json_decref(*root);
    *root = merged;
    return failed ? FAIL_MEMORY(error) : TRL_OK;
}

static trl_status parse_scene(const file_bytes *contents, json_t **root, trl_error *error) {
    TRY(json_parse_typed(contents, root, error));
    if (!json_is_object(*root))
        return FAIL(error, TRL_ERROR_FORMAT, "a scene must be an object, in braces");
    TRY(check_version(*root, error));
    return merge_preset(root, error);
}

static trl_status parse_own_text(const char *text, json_t **root, trl_error *error) {
    *root = json_loads(text, 0, NULL);
    return *root ? TRL_OK : FAIL_MEMORY(error);
}

static trl_status read_scene(trl_scene *scene, const char *text, json_t **root, trl_error *error) {
    scene->origin = FROM_SCENE_FILE;
    file_bytes contents;
    TRY(text_or_stream_read(&scene->host, text, scene->name, MAX_SCENE_FILE, &contents, error));
    trl_status status = parse_scene(&contents, root, error);
    host_free(&scene->host, contents.bytes);
    return under_name(status, scene->name, error);
}

static trl_status read_named(trl_scene *scene, bool is_alone, json_t **root, trl_error *error) {
    const char *name = scene->name;
    const char *preset = preset_text(name);
    if (preset) {
        scene->origin = FROM_PRESET;
        return parse_own_text(preset, root, error);
    }
    if (!is_remote(name) && !path_exists(name) && !names_tiles(name)) {
        bool looks_like_path = strpbrk(name, "./") != NULL;
        return FAIL(error, TRL_ERROR_FILE, "%s: %s%s", name, strerror(errno),
                    looks_like_path ? "" : "; the presets are " PRESETS_IN_WORDS);
    }
    if (is_scene_file(name))
        return read_scene(scene, NULL, root, error);
    bool is_raster = is_alone && !names_tiles(name) && !holds_vectors(name);
    scene->origin = is_raster ? FROM_RASTER : FROM_LIST;
    return parse_own_text(is_raster ? RASTER_ALONE : EMPTY_SCENE, root, error);
}

trl_status scene_read_json(trl_scene *scene, const trl_scene_desc *desc, json_t **root,
                           trl_error *error) {
    if (desc->file_count > TRL_MAX_SCENE_FILES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "a scene takes at most %d files; join rasters with gdalbuildvrt",
                    TRL_MAX_SCENE_FILES);
    for (size_t k = 0; k < desc->file_count; k++)
        if (!desc->files || !desc->files[k])
            return FAIL(error, TRL_ERROR_ARGUMENT, "one of the scene's files is NULL");
    if (desc->text) {
        TRY(read_scene(scene, desc->text, root, error));
    } else if (!desc->name && desc->file_count) {
        scene->origin = FROM_LIST;
        TRY(parse_own_text(EMPTY_SCENE, root, error));
    } else {
        TRY(read_named(scene, !desc->file_count, root, error));
    }
    return scene_add_files(scene, scene->origin == FROM_LIST ? desc->name : NULL, desc, *root,
                           error);
}

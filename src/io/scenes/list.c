/* Several files as a scene: each is sorted by what it holds. */
#include "io/scenes/scene.h"
#include "io/sources/legend.h"
#include "io/tiles/tiles.h"
#include "io/vectors/file.h"

#include <string.h>

typedef struct listed_file {
    const char *name;
    const char *key;
    double cell_size; /* 0 for vectors */
    size_t number;
} listed_file;

/* What is assumed of it is said when it is opened for good, so here it gets no log. */
static trl_status look_into_raster(const trl_scene *scene, const trl_scene_desc *given,
                                   listed_file *file, trl_error *error) {
    trl_host quiet = scene->host;
    quiet.log = NULL;
    trl_raster_desc desc = {.struct_size = sizeof desc,
                            .host = &quiet,
                            .file = file->name,
                            .body = given->body,
                            .allow_network = scene->allow_network};
    bool is_imagery;
    trl_source source;
    if (names_tiles(file->name)) {
        tile_map *m;
        TRY(tiles_open(&desc, true, &m, error));
        is_imagery = !m->encoding;
        source = m->source;
    } else {
        raster *r;
        TRY(raster_open_as_found(&desc, &r, error));
        is_imagery = r->use == TRL_USE_IMAGERY;
        source = r->source;
    }
    file->key = is_imagery ? "imagery" : "elevation";
    file->cell_size = source.cell_size;
    source.release(source.user);
    return TRL_OK;
}

static bool has_word(const char *file, const char *const *words) {
    while (*words && !strcasestr(path_last_part(file), *words))
        words++;
    return *words != NULL;
}

/* Classes cannot be told from heights by their values. */
static bool names_land_cover(const char *file) {
    return (legend_in_name(file) ||
            has_word(file, (const char *[]){"landcover", "land_cover", "lulc", NULL})) &&
           !has_word(file, (const char *[]){"dem", "dtm", "dsm", "elevation", "height", NULL});
}

static trl_status take_as_land_cover(const trl_scene *scene, listed_file *file, trl_error *error) {
    if (!legend_in_name(file->name))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "%s: its name says that it is land cover, but not by which legend; put "
                    "worldcover, corine, "
                    "nlcd or koppen in the name, or give it a \"legend\" in a scene file",
                    file->name);
    host_log(&scene->host, TRL_LOG_NOTE,
             "%s: by its name, land cover with the legend %s is assumed", file->name,
             legend_in_name(file->name));
    file->key = "land_cover";
    return TRL_OK;
}

static trl_status sort_out(const trl_scene *scene, const trl_scene_desc *desc, listed_file *file,
                           trl_error *error) {
    if (preset_text(file->name) || is_scene_file(file->name))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "%s: there may be one preset or scene file, and it must come first",
                    file->name);
    if (holds_vectors(file->name))
        file->key = "vectors";
    else if (names_land_cover(file->name) && !names_tiles(file->name))
        return take_as_land_cover(scene, file, error);
    return file->key ? TRL_OK : look_into_raster(scene, desc, file, error);
}

/* Finer rasters lie over coarser ones. Cells of nearly one size keep their order. */
static int compare_files(const void *first, const void *second) {
    const listed_file *a = first;
    const listed_file *b = second;
    double coarseness[2] = {round(2 * log2(a->cell_size + 1e-9)),
                            round(2 * log2(b->cell_size + 1e-9))};
    return coarseness[0] != coarseness[1] ? COMPARE(coarseness[1], coarseness[0])
                                          : COMPARE(a->number, b->number);
}

/* A scene file's paths are from its own folder, and these are from the working one. */
static trl_status path_for_entry(const trl_scene *scene, const char *name, char path[PATH_SIZE],
                                 trl_error *error) {
    char working[PATH_SIZE];
    bool needs_folder = scene->origin == FROM_SCENE_FILE &&
                        path_last_part(scene->name) != scene->name && !is_remote(name) &&
                        working_folder(working) && strlen(working) + 1 < sizeof working;
    if (needs_folder)
        memcpy(working + strlen(working), "/", sizeof "/");
    return path_beside(needs_folder ? working : NULL, name, path, error);
}

static trl_status add_entry(const trl_scene *scene, const listed_file *file, json_t *root,
                            trl_error *error) {
    char path[PATH_SIZE];
    TRY(path_for_entry(scene, file->name, path, error));
    json_t *list = json_object_get(root, file->key);
    if (!list || json_is_null(list)) {
        list = json_array();
        if (json_object_set_new(root, file->key, list) != 0)
            return FAIL_MEMORY(error);
    }
    if (!json_is_array(list))
        return FAIL(error, TRL_ERROR_FORMAT, "%s: \"%s\" must be a list", scene->name, file->key);
    /* A name need not be UTF-8, as JSON's texts must. */
    json_t *entry = json_pack("{so}", "file", json_string_nocheck(path));
    if (json_array_append_new(list, entry) != 0)
        return FAIL_MEMORY(error);
    bool failed =
        strcmp(file->key, "land_cover") == 0 &&
        json_object_set_new(entry, "legend", json_string(legend_in_name(file->name))) != 0;
    return failed ? FAIL_MEMORY(error) : TRL_OK;
}

static trl_status add_all(const trl_scene *scene, const trl_scene_desc *desc, listed_file *files,
                          size_t count, json_t *root, trl_error *error) {
    bool has_map = false;
    for (size_t k = 0; k < count; k++) {
        TRY(sort_out(scene, desc, &files[k], error));
        has_map |= holds_openstreetmap(files[k].name);
    }
    const char *style = desc->style ? desc->style : has_map ? "natural" : "measured";
    if (scene->origin == FROM_LIST &&
        json_object_set_new(root, "style", json_string_nocheck(style)) != 0)
        return FAIL_MEMORY(error);
    sort(files, count, sizeof *files, compare_files);
    for (size_t k = 0; k < count; k++)
        TRY(add_entry(scene, &files[k], root, error));
    return TRL_OK;
}

trl_status scene_add_files(const trl_scene *scene, const char *first, const trl_scene_desc *desc,
                           json_t *root, trl_error *error) {
    size_t before = first != NULL;
    size_t count = before + desc->file_count;
    if (!count)
        return TRL_OK;
    listed_file *files = NEW(&scene->host, listed_file, count);
    if (!files)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        files[k] = (listed_file){.name = k < before ? first : desc->files[k - before], .number = k};
    trl_status status = add_all(scene, desc, files, count, root, error);
    host_free(&scene->host, files);
    return status;
}

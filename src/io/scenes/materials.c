/* A scene's own textures for the ground. */
#include "io/pictures/texture.h"
#include "io/scenes/scene.h"

#define MAX_TEXTURE_FILE (1024 * MEBIBYTE)
#define DEFAULT_TEXTURE_SIZE 4 /* metres that one repeat covers */

/* An entry is an object, or just a file's name. */
static trl_status set_texture(const trl_scene *scene, trl_ground_material material, json_t *entry,
                              trl_error *error) {
    const char *file = json_string_value(entry);
    double size = DEFAULT_TEXTURE_SIZE;
    if (!file) {
        const field fields[] = {REQUIRED("file", TEXT, &file), OPTIONAL("size", NUMBER, &size)};
        TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    }
    char path[PATH_SIZE];
    TRY(scene_path(scene, file, path, error));
    trl_image image;
    TRY(texture_read(&scene->host, path, MAX_TEXTURE_FILE, &image, error));
    trl_status status = trl_world_set_ground_texture(scene->world, material, &image, size, error);
    host_free(&scene->host, image.pixels);
    return status;
}

static trl_status set_textures(const trl_scene *scene, json_t *materials, trl_error *error) {
    json_t *entries[TRL_GROUND_SNOW + 1] = {0};
    const field fields[] = {
        [TRL_GROUND_SOIL] = OPTIONAL("soil", ANY, &entries[TRL_GROUND_SOIL]),
        [TRL_GROUND_GRASS] = OPTIONAL("grass", ANY, &entries[TRL_GROUND_GRASS]),
        [TRL_GROUND_ROCK] = OPTIONAL("rock", ANY, &entries[TRL_GROUND_ROCK]),
        [TRL_GROUND_SNOW] = OPTIONAL("snow", ANY, &entries[TRL_GROUND_SNOW]),
    };
    TRY(read_fields(materials, fields, COUNT_OF(fields), error));
    for (trl_ground_material k = 0; k < COUNT_OF(fields); k++)
        if (entries[k])
            TRY(under_name(set_texture(scene, k, entries[k], error), fields[k].key, error));
    return TRL_OK;
}

trl_status scene_set_materials(const trl_scene *scene, json_t *materials, trl_error *error) {
    if (!materials)
        return TRL_OK;
    return under_name(set_textures(scene, materials, error), "materials", error);
}

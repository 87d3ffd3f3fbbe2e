/* A scene's own textures for the ground. */
#include "io/pictures/texture.h"
#include "io/scenes/scene.h"

#define MAX_TEXTURE_FILE (1u << 30)

static trl_status set_texture(trl_scene *scene, trl_ground_material material, json_t *entry,
                              trl_error *error) {
    const char *file = json_string_value(entry);
    double size = 4;
    if (!file)
        TRY(READ_FIELDS(entry, error, REQUIRED("file", TEXT, &file),
                        OPTIONAL("size", NUMBER, &size)));
    char path[PATH_SIZE];
    file_bytes contents;
    trl_image image = {0};
    TRY(scene_path(scene, file, path, error));
    TRY(file_read(&scene->host, path, MAX_TEXTURE_FILE, &contents, error));
    trl_status status =
        decode_image(&scene->host, path, contents.bytes, contents.size, &image, error);
    if (status == TRL_OK)
        status = trl_world_set_ground_texture(scene->world, material, &image, size, error);
    host_free(&scene->host, contents.bytes);
    host_free(&scene->host, image.pixels);
    return status;
}

trl_status scene_materials(trl_scene *scene, json_t *materials, trl_error *error) {
    json_t *entries[TRL_GROUND_SNOW + 1] = {0};
    const field keys[] = {OPTIONAL("soil", ANY, &entries[TRL_GROUND_SOIL]),
                          OPTIONAL("grass", ANY, &entries[TRL_GROUND_GRASS]),
                          OPTIONAL("rock", ANY, &entries[TRL_GROUND_ROCK]),
                          OPTIONAL("snow", ANY, &entries[TRL_GROUND_SNOW])};
    TRY(read_fields(materials, keys, COUNT_OF(keys), error));
    for (trl_ground_material k = 0; k < COUNT_OF(keys); k++)
        if (entries[k])
            TRY(under_key(set_texture(scene, k, entries[k], error), keys[k].key, error));
    return TRL_OK;
}

/* A scene's materials for the ground: their rules, and their textures. */
#include "base/ground_kinds.h"
#include "io/common/colour_text.h"
#include "io/pictures/texture.h"
#include "io/scenes/layers.h"

#include <string.h>

#define MAX_TEXTURE_FILE (1024 * MEBIBYTE)
#define DEFAULT_TEXTURE_SIZE 4 /* metres that one repeat covers */

/* In the order of trl_ground_material. */
static const char *const built_in[] = {"soil", "grass", "rock", "snow", NULL};

enum { COLOUR_MAP, NORMAL_MAP, ROUGHNESS_MAP, HEIGHT_MAP, MAP_COUNT };

typedef struct texture_keys {
    const char *files[MAP_COUNT];
    double size;
} texture_keys;

/* clang-format off */
#define TEXTURE_FIELDS(keys) \
    OPTIONAL("file", TEXT, &(keys)->files[COLOUR_MAP]), \
    OPTIONAL("normal_map", TEXT, &(keys)->files[NORMAL_MAP]), \
    OPTIONAL("roughness_map", TEXT, &(keys)->files[ROUGHNESS_MAP]), \
    OPTIONAL("height_map", TEXT, &(keys)->files[HEIGHT_MAP]), \
    OPTIONAL("size", NUMBER, &(keys)->size)
/* clang-format on */

static trl_status check_texture_keys(const texture_keys *keys, bool needs_file, trl_error *error) {
    for (int k = 0; k < MAP_COUNT; k++)
        needs_file |= keys->files[k] != NULL;
    if (needs_file && !keys->files[COLOUR_MAP])
        return FAIL(error, TRL_ERROR_FORMAT, "\"file\" is missing");
    return TRL_OK;
}

static trl_status read_rule(json_t *entry, trl_material_rule *rule, mask_list *masks,
                            texture_keys *texture, trl_error *error) {
    const char *like = built_in[TRL_GROUND_SOIL];
    const char *colour = NULL;
    json_t *where = NULL;
    *rule = (trl_material_rule){.struct_size = sizeof *rule, .masks = masks->items, .opacity = 1};
    *texture = (texture_keys){.size = DEFAULT_TEXTURE_SIZE};
    const field fields[] = {
        OPTIONAL("name", TEXT, &rule->name),         OPTIONAL("where", ANY, &where),
        OPTIONAL("colour", TEXT, &colour),           OPTIONAL("like", TEXT, &like),
        OPTIONAL("opacity", NUMBER, &rule->opacity), TEXTURE_FIELDS(texture),
    };
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    TRY(check_texture_keys(texture, false, error));
    if (!colour && !texture->files[COLOUR_MAP])
        return FAIL(error, TRL_ERROR_FORMAT, "it needs a \"colour\" or a \"file\"");
    uint8_t rgba[4] = {128, 128, 128, UINT8_MAX};
    if (colour)
        TRY(under_name(read_colour(colour, rgba, error), "colour", error));
    memcpy(rule->colour, rgba, sizeof rule->colour);
    rule->opacity *= rgba[3] / (double)UINT8_MAX;
    if (rule->opacity == 0)
        return FAIL(error, TRL_ERROR_FORMAT, "its opacity must be above 0");
    unsigned chosen;
    TRY(read_choice("like", like, built_in, &chosen, error));
    rule->like = (trl_ground_material)chosen;
    TRY(read_masks(where, masks, error));
    rule->mask_count = masks->count;
    return TRL_OK;
}

trl_status read_material_rules(json_t *materials, layer_lists *lists, trl_world_desc *world,
                               trl_error *error) {
    json_t *rules = NULL;
    TRY(read_field(json_object_get(materials, "rules"), OPTIONAL("rules", LIST, &rules), error));
    world->materials = lists->materials;
    world->material_count = json_array_size(rules);
    TRY(check_length("rules", world->material_count, TRL_MAX_MATERIAL_RULES, error));
    texture_keys unused;
    for (size_t k = 0; k < world->material_count; k++)
        TRY(under_named_item(read_rule(json_array_get(rules, k), &lists->materials[k],
                                       &lists->material_masks[k], &unused, error),
                             "rules", rules, k, error));
    return TRL_OK;
}

static trl_status read_map(const trl_scene *scene, const char *file, trl_image *image,
                           trl_error *error) {
    char path[PATH_SIZE];
    TRY(scene_path(scene, file, path, error));
    return texture_read(&scene->host, path, MAX_TEXTURE_FILE, image, error);
}

static trl_status set_maps(const trl_scene *scene, uint32_t material, const texture_keys *keys,
                           trl_error *error) {
    trl_image images[MAP_COUNT] = {0};
    trl_status status = TRL_OK;
    for (int k = 0; k < MAP_COUNT && status == TRL_OK; k++)
        if (keys->files[k])
            status = read_map(scene, keys->files[k], &images[k], error);
    trl_ground_maps maps = {sizeof maps,           keys->size,
                            images[COLOUR_MAP],    images[NORMAL_MAP],
                            images[ROUGHNESS_MAP], images[HEIGHT_MAP]};
    if (status == TRL_OK)
        status = trl_world_set_ground_maps(scene->world, material, &maps, error);
    for (int k = 0; k < MAP_COUNT; k++)
        host_free(&scene->host, images[k].pixels);
    return status;
}

/* An entry is an object, or just a file's name. */
static trl_status set_built_in(const trl_scene *scene, uint32_t material, json_t *entry,
                               trl_error *error) {
    texture_keys keys = {{json_string_value(entry)}, DEFAULT_TEXTURE_SIZE};
    const field fields[] = {TEXTURE_FIELDS(&keys)};
    if (!json_is_string(entry))
        TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    TRY(check_texture_keys(&keys, true, error));
    return set_maps(scene, material, &keys, error);
}

static trl_status set_ruled(const trl_scene *scene, uint32_t material, json_t *entry,
                            trl_error *error) {
    trl_material_rule rule;
    mask_list masks;
    texture_keys keys;
    TRY(read_rule(entry, &rule, &masks, &keys, error));
    return keys.files[COLOUR_MAP] ? set_maps(scene, material, &keys, error) : TRL_OK;
}

static trl_status set_textures(const trl_scene *scene, json_t *materials, trl_error *error) {
    json_t *entries[BUILT_IN_MATERIALS + 1] = {0};
    field fields[COUNT_OF(entries)];
    for (size_t k = 0; k < COUNT_OF(entries); k++)
        fields[k] = OPTIONAL(built_in[k] ? built_in[k] : "rules", ANY, &entries[k]);
    TRY(read_fields(materials, fields, COUNT_OF(fields), error));
    for (uint32_t k = 0; k < BUILT_IN_MATERIALS; k++)
        if (entries[k])
            TRY(under_name(set_built_in(scene, k, entries[k], error), fields[k].key, error));
    json_t *rules = entries[BUILT_IN_MATERIALS];
    for (uint32_t k = 0; k < json_array_size(rules); k++)
        TRY(under_named_item(
            set_ruled(scene, TRL_GROUND_FIRST_RULE + k, json_array_get(rules, k), error), "rules",
            rules, k, error));
    return TRL_OK;
}

trl_status scene_set_materials(const trl_scene *scene, json_t *materials, trl_error *error) {
    if (!materials)
        return TRL_OK;
    return under_name(set_textures(scene, materials, error), "materials", error);
}

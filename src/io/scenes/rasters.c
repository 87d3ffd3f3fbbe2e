/* A scene's elevation, imagery and mask entries. */
#include "base/maths.h"
#include "io/common/text.h"
#include "io/rasters/raster.h"
#include "io/scenes/scene.h"

#define MAX_CLASSES 256

/* An entry's keys. Most go straight into the desc, and the rest are converted for it. */
typedef struct raster_keys {
    trl_raster_desc desc;
    const char *file, *byte_order;
    double nodata, scale, offset, white; /* NaN if absent */
    double size[2];
    json_t *class_list, *band_list;

    /* What the desc points to. */
    char path[PATH_SIZE];
    double classes[MAX_CLASSES];
} raster_keys;

/* clang-format off */
#define COMMON_FIELDS(keys) \
    REQUIRED("file", TEXT, &(keys)->file), \
    OPTIONAL("crs", TEXT, &(keys)->desc.crs), \
    OPTIONAL("cell_size", NUMBER, &(keys)->desc.cell_size), \
    OPTIONAL("origin", PAIR, (keys)->desc.origin), \
    OPTIONAL("variable", TEXT, &(keys)->desc.variable), \
    OPTIONAL("nodata", NUMBER, &(keys)->nodata), \
    OPTIONAL("scale", NUMBER, &(keys)->scale), \
    OPTIONAL("offset", NUMBER, &(keys)->offset)
#define VALUE_FIELDS(keys) \
    OPTIONAL("band", WHOLE, &(keys)->desc.band), \
    OPTIONAL("size", PAIR, (keys)->size), \
    OPTIONAL("type", TEXT, &(keys)->desc.type), \
    OPTIONAL("byte_order", TEXT, &(keys)->byte_order)
/* clang-format on */

/* An entry is an object, or just a file's name. */
static trl_status read_entry(json_t *entry, raster_keys *keys, trl_error *error) {
    keys->file = json_string_value(entry);
    if (keys->file)
        return TRL_OK;
    if (keys->desc.use == TRL_USE_ELEVATION) {
        const field fields[] = {
            COMMON_FIELDS(keys),
            VALUE_FIELDS(keys),
            OPTIONAL("unit", TEXT, &keys->desc.unit),
            OPTIONAL("height_range", PAIR, keys->desc.height_range),
            OPTIONAL("encoding", TEXT, &keys->desc.encoding),
        };
        return read_fields(entry, fields, COUNT_OF(fields), error);
    }
    if (keys->desc.use == TRL_USE_IMAGERY) {
        const field fields[] = {
            COMMON_FIELDS(keys),
            OPTIONAL("linear", FLAG, &keys->desc.linear),
            OPTIONAL("bands", LIST, &keys->band_list),
            OPTIONAL("white", NUMBER, &keys->white),
        };
        return read_fields(entry, fields, COUNT_OF(fields), error);
    }
    const field fields[] = {
        COMMON_FIELDS(keys),
        VALUE_FIELDS(keys),
        OPTIONAL("classes", LIST, &keys->class_list),
    };
    return read_fields(entry, fields, COUNT_OF(fields), error);
}

static trl_status read_bands(json_t *list, uint32_t bands[4], trl_error *error) {
    size_t count = json_array_size(list);
    bool is_sound = count == 1 || count == 3 || count == 4;
    for (size_t k = 0; k < count && is_sound; k++) {
        TRY(read_field(json_array_get(list, k), REQUIRED("bands", WHOLE, &bands[k]), error));
        is_sound = bands[k] > 0;
    }
    if (!is_sound)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"bands\" must be one for grey, or red, green, blue and perhaps alpha, "
                    "counted from 1");
    return TRL_OK;
}

static const double *if_given(const double *value) {
    return isnan(*value) ? NULL : value;
}

static trl_status complete_desc(const trl_scene *scene, raster_keys *keys, trl_error *error) {
    enum { LITTLE, BIG };
    static const char *const byte_orders[] = {[LITTLE] = "little", [BIG] = "big", NULL};
    trl_raster_desc *desc = &keys->desc;
    unsigned byte_order;
    TRY(read_choice("byte_order", keys->byte_order, byte_orders, &byte_order, error));
    desc->big_endian = byte_order == BIG;

    desc->classes = keys->classes;
    desc->class_count = json_array_size(keys->class_list);
    TRY(check_length("classes", desc->class_count, MAX_CLASSES, error));
    TRY(read_number_list(keys->class_list, "classes", keys->classes, error));

    for (int axis = 0; axis < 2; axis++) {
        desc->size[axis] = (uint32_t)clamp(keys->size[axis], 0, INT32_MAX);
        if (desc->size[axis] != keys->size[axis])
            return FAIL(error, TRL_ERROR_FORMAT,
                        "\"size\" must be two whole numbers: columns and rows");
    }
    if (keys->band_list)
        TRY(read_bands(keys->band_list, desc->bands, error));
    if (keys->white <= 0)
        return FAIL(error, TRL_ERROR_FORMAT, "\"white\" must be above 0");
    desc->white = isnan(keys->white) ? 0 : keys->white;
    desc->nodata = if_given(&keys->nodata);
    desc->scale = if_given(&keys->scale);
    desc->offset = if_given(&keys->offset);
    desc->file = keys->path;
    return scene_path(scene, keys->file, keys->path, error);
}

/* On flat ground, the first raster that is projected says what X and Y are. */
static trl_status adopt_projection(trl_scene *scene, const raster *r, trl_error *error) {
    bool is_projected = r->system_wkt && starts_with(r->system_wkt, "PROJ");
    if (r->body.radius != 0 || scene->flat_crs || !is_projected)
        return TRL_OK;
    scene->flat_crs = host_string(&scene->host, r->system_wkt);
    return scene->flat_crs ? TRL_OK : FAIL_MEMORY(error);
}

trl_status scene_open_raster(trl_scene *scene, json_t *entry, trl_raster_use use, scene_body *body,
                             trl_source *source, trl_error *error) {
    raster_keys keys = {.desc = {.struct_size = sizeof keys.desc,
                                 .host = &scene->host,
                                 .use = use,
                                 .allow_network = scene->allow_network,
                                 .body = body->known ? &body->body : NULL,
                                 .flat_crs = scene->flat_crs},
                        .byte_order = "little",
                        .nodata = NAN,
                        .scale = NAN,
                        .offset = NAN,
                        .white = NAN};
    TRY(read_entry(entry, &keys, error));
    TRY(complete_desc(scene, &keys, error));
    raster *r;
    TRY(raster_open(&keys.desc, scene->notes, &r, error));
    trl_status status = adopt_projection(scene, r, error);
    if (status != TRL_OK) {
        r->source.release(r->source.user);
        return status;
    }

    *body = (scene_body){.known = true, .body = r->body};
    *source = r->source;
    if (use == TRL_USE_ELEVATION || (use == TRL_USE_IMAGERY && !scene->subject.known))
        scene->subject = (scene_subject){
            .known = true, .at = {source->centre[0], source->centre[1]}, .reach = source->reach};
    return TRL_OK;
}

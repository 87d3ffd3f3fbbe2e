/* A scene's elevation, imagery and mask entries. */
#include "base/maths.h"
#include "io/rasters/raster.h"
#include "io/scenes/scene.h"

#include <string.h>

#define MOST_CLASSES 256

static trl_status read_classes(json_t *list, double *classes, trl_raster_desc *d,
                               trl_error *error) {
    TRY(check_length("classes", json_array_size(list), MOST_CLASSES, error));
    for (d->classes = classes; d->class_count < json_array_size(list); d->class_count++)
        TRY(read_field(json_array_get(list, d->class_count),
                       &(field)REQUIRED("classes", NUMBER, &classes[d->class_count]), error));
    return TRL_OK;
}

trl_status scene_raster(trl_scene *scene, json_t *entry, trl_raster_use use, scene_body *body,
                        trl_source *source, trl_error *error) {
    trl_raster_desc d = {.struct_size = sizeof d,
                         .host = &scene->host,
                         .use = use,
                         .allow_network = scene->allow_network,
                         .body = body->known ? &body->body : NULL,
                         .flat_crs = scene->flat_crs};
    const char *file = json_string_value(entry), *order = "little";
    double nodata = NAN, size[2] = {0, 0}, classes[MOST_CLASSES];
    json_t *class_list = NULL;
#define PLACE_FIELDS                                                                               \
    REQUIRED("file", TEXT, &file), OPTIONAL("crs", TEXT, &d.crs),                                  \
        OPTIONAL("cell_size", NUMBER, &d.cell_size), OPTIONAL("origin", PAIR, d.origin)
#define VALUE_FIELDS                                                                               \
    OPTIONAL("band", WHOLE, &d.band), OPTIONAL("nodata", NUMBER, &nodata),                         \
        OPTIONAL("size", PAIR, size), OPTIONAL("type", TEXT, &d.type),                             \
        OPTIONAL("byte_order", TEXT, &order)
    if (!file && use == TRL_USE_ELEVATION)
        TRY(READ_FIELDS(entry, error, PLACE_FIELDS, VALUE_FIELDS, OPTIONAL("unit", TEXT, &d.unit),
                        OPTIONAL("height_range", PAIR, d.height_range)));
    else if (!file && use == TRL_USE_IMAGERY)
        TRY(READ_FIELDS(entry, error, PLACE_FIELDS, OPTIONAL("linear", FLAG, &d.linear)));
    else if (!file)
        TRY(READ_FIELDS(entry, error, PLACE_FIELDS, VALUE_FIELDS,
                        OPTIONAL("classes", LIST, &class_list)));
    unsigned big;
    TRY(read_choice("byte_order", order, (const char *const[]){"little", "big", NULL}, &big,
                    error));
    TRY(read_classes(class_list, classes, &d, error));
    for (int k = 0; k < 2; k++)
        if ((d.size[k] = (uint32_t)clamp(size[k], 0, INT32_MAX)) != size[k])
            return FAIL(error, TRL_ERROR_FORMAT,
                        "\"size\" must be two whole numbers: columns and rows");
    char path[PATH_SIZE];
    TRY(scene_path(scene, file, path, error));
    d.file = path, d.big_endian = big, d.nodata = isnan(nodata) ? NULL : &nodata;

    raster *r;
    TRY(raster_open(&d, &r, error));
    *body = (scene_body){true, r->body};
    if (r->body.radius == 0 && r->crs && !scene->flat_crs && strncmp(r->crs, "PROJ", 4) == 0 &&
        !(scene->flat_crs = host_string(&scene->host, r->crs))) {
        r->source.release(r);
        return FAIL_MEMORY(error);
    }
    if (use == TRL_USE_ELEVATION || (use == TRL_USE_IMAGERY && !scene->has_subject)) {
        scene->has_subject = true, scene->subject_reach = r->reach;
        memcpy(scene->subject, r->centre, sizeof r->centre);
    }
    *source = r->source;
    return TRL_OK;
}

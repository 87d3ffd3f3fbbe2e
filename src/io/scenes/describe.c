/* Saying what was understood of a file. */
#include "io/models/model.h"
#include "io/rasters/raster.h"
#include "io/scenes/scene.h"

#include <stdarg.h>
#include <string.h>

typedef struct report {
    void (*line)(void *user, const char *text);
    void *user;
    const trl_host *host;
} report;

static void PRINTF_LIKE(2) say(const report *r, const char *format, ...) {
    char text[PATH_SIZE + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    r->line(r->user, text);
}

static void say_body(const report *r, const trl_body *body) {
    const char *name = fabs(body->radius / TRL_EARTH_RADIUS - 1) < 0.005  ? "Earth"
                       : fabs(body->radius / TRL_MOON_RADIUS - 1) < 0.005 ? "Moon"
                       : fabs(body->radius / TRL_MARS_RADIUS - 1) < 0.005 ? "Mars"
                                                                          : "globe";
    if (body->radius == 0)
        say(r, "body: flat ground");
    else if (body->polar_radius > 0)
        say(r, "body: %s, radius %.10g m, polar radius %.10g m", name, body->radius,
            body->polar_radius);
    else
        say(r, "body: %s, radius %.10g m", name, body->radius);
}

static trl_status say_heights(const report *r, const raster *file, trl_error *error) {
    enum { SIDE = 512 };
    const trl_source *s = &file->source;
    float *values = NEW(r->host, float, (size_t)SIDE *SIDE), low = INFINITY, high = -INFINITY;
    trl_status status = values ? TRL_OK : FAIL_MEMORY(error);
    unsigned long long voids = 0;
    for (uint32_t y = 0; y < s->height && status == TRL_OK; y += SIDE) {
        host_progress(r->host, "reading every cell", (double)y / s->height);
        for (uint32_t x = 0; x < s->width && status == TRL_OK; x += SIDE) {
            trl_window window = {0, x, y, MIN(SIDE, s->width - x), MIN(SIDE, s->height - y)};
            status = under_key(s->read(s->user, &window, values, error), file->name, error);
            for (size_t k = 0; k < (size_t)window.width * window.height; k++) {
                if (fabsf(values[k]) < 1e30f)
                    low = MIN(low, values[k]), high = MAX(high, values[k]);
                else
                    voids++;
            }
        }
    }
    host_progress(r->host, "reading every cell", 1);
    host_free(r->host, values);
    TRY(status);
    say(r, "unit: %s", file->unit);
    say(r, "height: value * %.10g + %.10g m", s->scale, s->offset);
    if (low <= high)
        say(r, "range: %.10g to %.10g m", lesser(low * s->scale, high * s->scale) + s->offset,
            greater(low * s->scale, high * s->scale) + s->offset);
    say(r, "voids: %llu", voids);
    return TRL_OK;
}

static trl_status describe_raster(const report *r, const trl_scene_desc *d, trl_error *error) {
    raster *file;
    trl_raster_desc desc = {.struct_size = sizeof desc,
                            .host = r->host,
                            .file = d->name,
                            .body = d->body,
                            .allow_network = d->allow_network};
    TRY(raster_open_as_found(&desc, &file, error));
    desc.use = file->use;
    say(r, "%s: %s, %s", d->name, desc.use == TRL_USE_IMAGERY ? "imagery" : "elevation",
        file->format);
    say(r, "size: %u x %u cells of %s", file->source.width, file->source.height,
        gdal.GDALGetDataTypeName(file->type));
    say(r, "coordinate system: %s", file->system);
    say_body(r, &file->body);
    say(r, "centre: %.9g, %.9g", file->centre[0], file->centre[1]);
    say(r, "cell size: %.6g m", file->cell_size);
    trl_status status = desc.use == TRL_USE_ELEVATION ? say_heights(r, file, error) : TRL_OK;
    file->source.release(file);
    return status;
}

static trl_status describe_model(const report *r, const char *name, trl_error *error) {
    model_file m = {.host = r->host};
    trl_status status = model_file_read(&m, &(trl_model_file_desc){.file = name}, error);
    if (status == TRL_OK) {
        size_t triangles = 0;
        for (size_t k = 0; k < m.parts.count; k++)
            triangles += m.parts.items[k].indices.count / 3;
        vector size = subtract(m.bounds.high, m.bounds.low);
        say(r, "%s: model, %zu triangles", name, triangles);
        say(r, "size: %.4g m wide, %.4g m deep, %.4g m high", size.x, size.y, size.z);
        say(r, "up axis: %c; unit: %g m", m.up, m.unit);
    }
    for (const model_part *p = m.parts.items; status == TRL_OK && p < m.parts.items + m.parts.count;
         p++)
        if (p->indices.count)
            say(r, "material \"%s\": %zu triangles%s%s%s%s%s", p->name, p->indices.count / 3,
                p->albedo.pixels ? ", colour map" : "", p->normal_map.pixels ? ", normal map" : "",
                p->surface_map.pixels ? ", roughness and metal map" : "",
                p->material.alpha_cutoff > 0 ? ", cut out" : "",
                p->material.flags & TRL_MATERIAL_TWO_SIDED ? ", two-sided" : "");
    model_file_free(&m);
    return status;
}

static trl_status describe_scene(const report *r, const trl_scene_desc *d, trl_error *error) {
    trl_scene *scene;
    json_t *root;
    TRY(scene_open(d, &scene, &root, error));
    say(r, "%s: scene, version %d", d->name, SCENE_VERSION);
    say_body(r, trl_world_body(scene->world));
    for (void *item = json_object_iter(root); item; item = json_object_iter_next(root, item)) {
        const char *key = json_object_iter_key(item);
        json_t *value = json_object_iter_value(item);
        if (strstr("version polar_radius", key))
            continue;
        if (strcmp(key, "edits") == 0)
            say(r, "edits: %zu", json_array_size(value));
        for (size_t k = 0;
             strcmp(key, "edits") != 0 && k < (json_is_array(value) ? json_array_size(value) : 1);
             k++) {
            char *text = json_dumps(json_is_array(value) ? json_array_get(value, k) : value,
                                    JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
            say(r, "%s: %s", key, text ? text : "");
            free(text);
        }
    }
    json_decref(root);
    trl_scene_close(scene);
    return TRL_OK;
}

trl_status trl_describe(const trl_scene_desc *desc, void (*line)(void *user, const char *text),
                        void *user, trl_error *error) {
    trl_scene_desc d;
    trl_host host;
    TRY(DESC_READ(trl_scene_desc, &d, desc, error));
    TRY(DESC_READ(trl_host, &host, d.host, error));
    report r = {line, user, &host};
    d.name = d.name ? d.name : "earthlike";
    const char *preset = preset_text(d.name);
    if (!preset)
        return has_ending(d.name, MODEL_ENDINGS) ? describe_model(&r, d.name, error)
               : is_scene_file(d.name)           ? describe_scene(&r, &d, error)
                                                 : describe_raster(&r, &d, error);
    for (size_t size; *preset; preset += size + (preset[size] != 0))
        say(&r, "%.*s", (int)(size = strcspn(preset, "\n")), preset);
    return TRL_OK;
}

#include "io/scenes/movers.h"

#include "io/common/colour_text.h"
#include "io/common/places.h"
#include "io/scenes/instances.h"
#include "io/scenes/lights.h"
#include "io/tables/track.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SPEED 1e9  /* metres a second */
#define MAX_START 1e11 /* seconds */

typedef struct mover_layer {
    trl_layer layer;
    double start;
    bool loops;
    size_t count; /* of each of these */
    track *tracks;
    trl_transform *transforms;
    uint8_t (*colours)[3];
    light_array lights; /* that each one carries */
    trl_light_group group;
} mover_layer;

typedef struct mover_keys {
    model_keys model;
    json_t *paths, *lights;
    const char *class_name, *colour;
    double cull_distance, start;
    double speed; /* NaN if absent */
    bool loops;
} mover_keys;

static trl_status read_keys(json_t *entry, mover_keys *keys, trl_error *error) {
    *keys = (mover_keys){.model = MODEL_KEYS_ABSENT, .colour = "#ffffff", .speed = NAN};
    const field fields[] = {
        MODEL_FIELDS(&keys->model),
        REQUIRED("path", ANY, &keys->paths),
        OPTIONAL("class", TEXT, &keys->class_name),
        OPTIONAL("colour", TEXT, &keys->colour),
        OPTIONAL("lights", LIST, &keys->lights),
        OPTIONAL("start", NUMBER, &keys->start),
        OPTIONAL("speed", NUMBER, &keys->speed),
        OPTIONAL("loop", FLAG, &keys->loops),
        OPTIONAL("cull_distance", NUMBER, &keys->cull_distance),
    };
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    if (keys->speed <= 0 || keys->speed > MAX_SPEED)
        return FAIL(error, TRL_ERROR_FORMAT, "\"speed\" must be above 0, and at most %g m/s",
                    MAX_SPEED);
    if (fabs(keys->start) > MAX_START)
        return FAIL(error, TRL_ERROR_LIMIT, "\"start\" is %g; the limit is %g s", keys->start,
                    MAX_START);
    return TRL_OK;
}

static trl_status read_track(trl_scene *scene, json_t *name, double speed, track *t,
                             trl_error *error) {
    if (!json_is_string(name))
        return FAIL(error, TRL_ERROR_FORMAT, "\"path\" must be a table's name, or a list of them");
    char path[PATH_SIZE];
    TRY(scene_path(scene, json_string_value(name), path, error));
    TRY(file_check(path, error));
    track_desc desc = {&scene->host, scene->world, path, isnan(speed) ? 0 : speed, scene->fps};
    TRY(track_read(t, &desc, error));
    scene->earliest_date = fmin(scene->earliest_date, t->keys.date);
    const trl_row *first = &t->keys.rows.items[0];
    if (!isnan(first->at[0]))
        scene_show_prop(scene, first->at);
    return TRL_OK;
}

/* The scene frees the layer, however little of it was made. */
static trl_status new_layer(trl_scene *scene, size_t count, mover_layer **made, trl_error *error) {
    const trl_host *host = &scene->host;
    TRY(check_length("path", count, TRL_MAX_SCENE_MOVERS - scene->mover_count, error));
    if (!ARRAY_PUSH(host, &scene->movers, (mover_layer){0}))
        return FAIL_MEMORY(error);
    mover_layer *m = &scene->movers.items[scene->movers.count - 1];
    m->tracks = NEW(host, track, count + 1);
    m->transforms = NEW(host, trl_transform, count + 1);
    m->colours = host_new(host, count + 1, sizeof *m->colours);
    if (!m->tracks || !m->transforms || !m->colours)
        return FAIL_MEMORY(error);
    m->count = count;
    scene->mover_count += count;
    *made = m;
    return TRL_OK;
}

/* glTF says which side of a model is its front, and that is the side that a heading of 0 has to the
 * south. A mover that finds its own heading should not go backward. */
static bool needs_half_turn(const mover_layer *m, const model_keys *keys) {
    const char *name = json_string_value(keys->model);
    bool needs = isnan(keys->turn) && !keys->up && name && has_ending(name, ".glb .gltf");
    for (size_t k = 0; k < m->count; k++)
        needs &= m->tracks[k].faces_its_way;
    return needs;
}

trl_status scene_add_movers(const model_loader *loader, json_t *entry, trl_error *error) {
    trl_scene *scene = loader->scene;
    mover_keys keys;
    TRY(read_keys(entry, &keys, error));
    uint8_t colour[4];
    TRY(read_colour(keys.colour, colour, error));
    bool is_list = json_is_array(keys.paths);
    mover_layer *m;
    TRY(new_layer(scene, is_list ? json_array_size(keys.paths) : 1, &m, error));
    m->start = keys.start;
    m->loops = keys.loops;
    TRY(scene_read_carried_lights(&scene->host, keys.lights, &m->lights, error));
    if (m->lights.count)
        TRY(trl_world_add_light_group(scene->world, 0, &m->group, error));
    for (size_t k = 0; k < m->count; k++) {
        json_t *name = is_list ? json_array_get(keys.paths, k) : keys.paths;
        TRY(read_track(scene, name, keys.speed, &m->tracks[k], error));
        memcpy(m->colours[k], colour, sizeof *m->colours);
    }
    if (needs_half_turn(m, &keys.model))
        keys.model.turn = 180;
    trl_model model;
    TRY(load_one_model(loader, &keys.model, &model, error));
    TRY(trl_world_add_movers(scene->world, model, keys.cull_distance, &m->layer, error));
    return scene_set_class(scene, m->layer, keys.class_name, error);
}

void scene_free_movers(trl_scene *scene) {
    for (size_t k = 0; k < scene->movers.count; k++) {
        mover_layer *m = &scene->movers.items[k];
        for (size_t index = 0; index < m->count; index++)
            track_free(&m->tracks[index]);
        host_free(&scene->host, m->tracks);
        host_free(&scene->host, m->transforms);
        host_free(&scene->host, m->colours);
        ARRAY_FREE(&scene->host, &m->lights);
    }
    ARRAY_FREE(&scene->host, &scene->movers);
}

size_t trl_scene_mover_count(const trl_scene *scene) {
    return scene->mover_count;
}

void trl_scene_set_mover_epoch(trl_scene *scene, double date) {
    scene->date = isfinite(date) ? date : NAN;
}

static trl_status move_layer(trl_scene *scene, mover_layer *m, double seconds, trl_error *error) {
    /* The host may have removed it. */
    if (trl_world_class_of(scene->world, m->layer) == TRL_CLASS_SKY)
        return TRL_OK;
    double date = isnan(scene->date) ? scene->earliest_date : scene->date;
    for (size_t k = 0; k < m->count; k++) {
        const track *t = &m->tracks[k];
        double delay = m->start + (isnan(t->keys.date) ? 0 : t->keys.date - date);
        TRY(track_at(t, scene->world, seconds - delay, m->loops, &m->transforms[k], error));
    }
    if (m->lights.count)
        TRY(trl_world_carry_lights(scene->world, m->group, m->lights.count, m->lights.items,
                                   m->count, m->transforms, error));
    return trl_world_set_movers(scene->world, m->layer, m->count, m->transforms,
                                (const uint8_t(*)[3])m->colours, error);
}

trl_status trl_scene_place_movers(trl_scene *scene, double seconds, trl_error *error) {
    if (!isfinite(seconds))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the time is not a number");
    for (size_t k = 0; k < scene->movers.count; k++)
        TRY(under_item(move_layer(scene, &scene->movers.items[k], seconds, error), "movers", k,
                       error));
    return TRL_OK;
}

/* From a world's weather to the constants that its shaders read. */
#include "base/colour.h"
#include "base/rotation.h"
#include "vulkan/shot/wind.h"
#include "vulkan/weather/weather.h"

/* A picture with more pixels than this has its clouds found for four at once. */
#define MOST_PIXELS_IN_FULL 600000

/* Visibility is where contrast falls to this share (World Meteorological Organization). */
#define LEAST_CONTRAST 0.05
#define FOG_SOFTNESS_OF_VISIBILITY 0.12
#define FOG_SOFTNESS_OF_TOP 0.1
#define LEAST_FOG_SOFTNESS 2 /* metres, as are the next */
#define MOST_FOG_SOFTNESS 200
#define FOG_PATCH 420
#define FALLS_FROM 3000 /* with no clouds */
#define FALLING_SOFTNESS 200

/* Extinction a metre, for a millimetre of water an hour, and the power that it grows by. */
#define RAIN_EXTINCTION 2.6e-4
#define RAIN_POWER 0.66
#define SNOW_EXTINCTION 2.4e-3
#define SNOW_POWER 0.8

/* Lengths are shares of the layer's depth, or of the nearest depth between the least and the most.
 * The gains were chosen by eye. */
typedef struct cloud_looks {
    double extinction; /* a metre */
    double least_depth, most_depth;
    double column_cell, billow_cell, wisp_cell;
    double softness, billow_height, wisp_height;
    double streaks; /* how many times longer its cells are than they are wide */
    double bias;
} cloud_looks;

static const cloud_looks looks_of_kind[] = {
    [TRL_CLOUD_CUMULUS] = {0.04, 600, 4000, 1.8, 0.4, 0.075, 0.03, 0.075, 0.02, 1, 0.05},
    [TRL_CLOUD_STRATUS] = {0.04, 400, 1200, 5.5, 1.3, 0.2, 0.09, 0.085, 0.022, 1.3, 0.25},
    [TRL_CLOUD_CIRRUS] = {0.0016, 600, 1500, 7, 1.5, 0.4, 0.6, 0.17, 0.08, 6, 0.05}};
#define COLUMNS_IN_GROUP 8.7

uint32_t weather_veil_pixels(const shot *s) {
    trl_camera whole = shot_whole_camera(s);
    bool is_large = (uint64_t)whole.width * whole.height > MOST_PIXELS_IN_FULL;
    uint32_t pixels = frame_quality(s->frame).cloud_pixels;
    return is_large ? pixels : MAX(pixels / 2, 1);
}

/* Undoes what a wind at a place does in that time. On a globe, the whole sky turns. */
static drift undo_wind(const shot *s, const double at[2], double seconds) {
    const trl_body *body = s->world.body;
    vector blown = scaled(wind_at_place(&s->world, at), seconds);
    if (body_is_flat(body))
        return (drift){WORLD_AXES, scaled(blown, -1)};
    double up[3];
    trl_direction_from_angles(body, at, 0, 90, up);
    return (drift){.turn = basis_of_turn(scaled(cross(blown, vector_of(up)), 1 / body->radius))};
}

static drift drift_of_clouds(const shot *s) {
    const trl_weather *given = &s->world.weather->given;
    double at[2];
    trl_place_from_position(s->world.body, s->camera->position, at);
    drift since = undo_wind(s, at, s->draw->time);
    drift before = undo_wind(s, given->drifted_at, given->drifted_for);
    return (drift){basis_within(&before.turn, &since.turn), add(before.shift, since.shift)};
}

/* `number` picks its axes and its place in the noise. Streaks run from west to east. */
static gpu_octave octave_of(const shot *s, const drift *moved, uint64_t number, double cell,
                            double streaks) {
    uint64_t random = hash_pair(s->world.weather->given.seed, number);
    basis axes = basis_of_turn(scaled(random_direction(&random), 2));
    vector across = body_is_flat(s->world.body) ? normalised((vector){0.3, 1, 0}) : WORLD_AXES.z;
    vector each[3] = {axes.x, axes.y, axes.z};
    vec4 rows[3];
    for (int k = 0; k < 3; k++) {
        vector squashed = add_scaled(each[k], across, dot(each[k], across) * (streaks - 1));
        rows[k] =
            drifted_row(moved, scaled(squashed, 1 / (cell * streaks * NOISE_CELLS)), s->origin, 1);
        rows[k].w += (float)random_unit(&random);
    }
    return (gpu_octave){rows[0], rows[1], rows[2], .cell = (float)cell};
}

static gpu_cloud_layer describe_layer(const shot *s, const drift *moved, const trl_cloud_layer *l) {
    const cloud_looks *looks = &looks_of_kind[l->kind];
    double depth = l->top - l->base;
    double size = clamp(depth, looks->least_depth, looks->most_depth);
    double height = lesser(size, depth);
    double column = size * looks->column_cell;
    /* A layer keeps its pattern as it is raised or lowered, and as other kinds come and go. */
    uint64_t alike_below = 0;
    for (const trl_cloud_layer *lower = s->world.weather->given.clouds; lower < l; lower++)
        alike_below += lower->kind == l->kind;
    uint64_t number = hash_pair(l->kind, alike_below);
    return (gpu_cloud_layer){
        .groups = octave_of(s, moved, number, column * COLUMNS_IN_GROUP, sqrt(looks->streaks)),
        .columns = octave_of(s, moved, number + 1, column, looks->streaks),
        .billows = octave_of(s, moved, number + 2, size * looks->billow_cell, looks->streaks),
        .wisps = octave_of(s, moved, number + 3, size * looks->wisp_cell, sqrt(looks->streaks)),
        .base = (float)l->base,
        .depth = (float)depth,
        .cover = (float)l->cover,
        .extinction = (float)(looks->extinction * (l->density > 0 ? l->density : 1)),
        .softness = (float)(height * looks->softness),
        .billow_height = (float)(height * looks->billow_height),
        .wisp_height = (float)(height * looks->wisp_height),
        .bias = (float)looks->bias};
}

static double air_extinction(const shot *s, double height) {
    const trl_environment *e = s->world.environment;
    if (!e->atmosphere)
        return 0;
    height = greater(height, 0);
    return luminance_of(vector_of(e->rayleigh)) * exp(-height / e->rayleigh_height) +
           luminance_of(add(vector_of(e->mie), vector_of(e->mie_absorption))) *
               exp(-height / e->mie_height);
}

static gpu_fog describe_falling(const world_weather *w) {
    const trl_cloud_layer *lowest = w->given.clouds;
    return (gpu_fog){.extinction = (float)(RAIN_EXTINCTION * pow(w->given.rain, RAIN_POWER) +
                                           SNOW_EXTINCTION * pow(w->given.snow, SNOW_POWER)),
                     .top = (float)(w->layer_count ? lowest->base : FALLS_FROM),
                     .softness = FALLING_SOFTNESS};
}

/* The air and the rain count toward the visibility, and fog makes up the rest. */
static gpu_fog describe_fog(const shot *s, const gpu_fog *falling) {
    const trl_weather *given = &s->world.weather->given;
    if (given->visibility == 0)
        return (gpu_fog){.softness = 1};
    double wanted = -log(LEAST_CONTRAST) / given->visibility;
    double there = air_extinction(s, lesser(s->altitude, given->fog_top)) + falling->extinction;
    double softness = lesser(FOG_SOFTNESS_OF_VISIBILITY * given->visibility,
                             FOG_SOFTNESS_OF_TOP * fabs(given->fog_top));
    return (gpu_fog){(float)greater(wanted - there, 0), (float)given->fog_top,
                     (float)clamp(softness, LEAST_FOG_SOFTNESS, MOST_FOG_SOFTNESS), 1};
}

void weather_describe(const shot *s, gpu_weather *constants) {
    const world_weather *w = s->world.weather;
    constants->wetness = (float)w->given.wetness;
    constants->snow_cover = (float)w->given.snow_cover;
    if (!(s->features & (FEATURE_CLOUDS | FEATURE_FOG)))
        return;
    drift moved = drift_of_clouds(s);
    for (uint32_t k = 0; k < w->layer_count; k++)
        constants->layers[k] = describe_layer(s, &moved, &w->given.clouds[k]);
    constants->layer_count = w->layer_count;
    constants->map = map_describe(&w->map, s, &moved);
    if (w->map.texels)
        constants->map_kind = w->map_is_given ? CLOUD_MAP_OF_COVER : CLOUD_MAP_OF_SYSTEMS;
    constants->systems = (float)w->given.systems;
    constants->veil_pixels = weather_veil_pixels(s);
    constants->window_x = s->area.x / constants->veil_pixels;
    constants->window_y = s->area.y / constants->veil_pixels;
    if (s->draw->temporal) {
        plane_point centre = shot_principal_point(s, s->camera);
        constants->steadying = (vec2){(float)(centre.x - s->camera->cx - 0.5),
                                      (float)(centre.y - s->camera->cy - 0.5)};
    }
    constants->fogs[1] = describe_falling(w);
    constants->fogs[0] = describe_fog(s, &constants->fogs[1]);
    constants->fog_patches = octave_of(s, &moved, 0, FOG_PATCH, 1);
}

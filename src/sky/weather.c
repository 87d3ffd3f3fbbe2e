#include "sky/weather.h"

#include "base/usual_sky.h"
#include "sky/systems.h"

#define LOWEST_CLOUD (-2e4) /* metres, as are the next */
#define HIGHEST_CLOUD 1e5
#define THINNEST_CLOUD 10
#define FARTHEST_VISIBILITY 1e6
#define MOST_DENSITY 10
#define MOST_RAIN 500 /* millimetres an hour */
#define MOST_SNOW 50
#define FASTEST_WIND 150  /* metres a second */
#define LONGEST_DRIFT 1e8 /* seconds */

/* Names are those of a scene's keys. */
static trl_status check_range(const char *name, double value, double low, double high,
                              trl_error *error) {
    if (value >= low && value <= high)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_ARGUMENT, "%s is %g; it must be from %g to %g", name, value, low,
                high);
}

/* Also settles its defaults. */
static trl_status check_layer(trl_cloud_layer *layer, trl_error *error) {
    TRY(SPARE_CHECK(trl_cloud_layer, layer, error));
    TRY(check_range("clouds: \"cover\"", layer->cover, 0, 1, error));
    if ((unsigned)layer->kind > TRL_CLOUD_CIRRUS)
        return FAIL(error, TRL_ERROR_ARGUMENT, "clouds: \"kind\" is unknown");
    if (layer->cover > 0 && layer->base == 0 && layer->top == 0) {
        usual_cloud usual = usual_cloud_of(layer->kind);
        layer->base = usual.over_ground;
        layer->top = usual.over_ground + usual.depth;
    }
    TRY(check_range("clouds: \"base\"", layer->base, LOWEST_CLOUD, HIGHEST_CLOUD, error));
    TRY(check_range("clouds: \"top\"", layer->top, LOWEST_CLOUD, HIGHEST_CLOUD, error));
    bool is_absent = layer->cover == 0 && layer->top == layer->base;
    if (!is_absent && layer->top < layer->base + THINNEST_CLOUD)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "clouds: \"top\" is %g; it must be at least %d m above \"base\", which is %g",
                    layer->top, THINNEST_CLOUD, layer->base);
    return check_range("clouds: \"density\"", layer->density, 0, MOST_DENSITY, error);
}

static trl_status check_weather(trl_weather *w, const trl_body *body, trl_error *error) {
    for (size_t k = 0; k < COUNT_OF(w->clouds); k++)
        TRY(check_layer(&w->clouds[k], error));
    TRY(check_range("clouds: \"systems\"", w->systems, 0, 1, error));
    if (w->visibility != 0)
        TRY(check_range("fog: \"visibility\"", w->visibility, 1, FARTHEST_VISIBILITY, error));
    TRY(check_range("fog: \"top\"", w->fog_top, LOWEST_CLOUD, HIGHEST_CLOUD, error));
    if (w->visibility != 0 && w->fog_top == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "fog with a visibility needs a fog_top other than 0");
    TRY(check_range("\"rain\"", w->rain, 0, MOST_RAIN, error));
    TRY(check_range("\"snow\"", w->snow, 0, MOST_SNOW, error));
    TRY(check_range("\"wetness\"", w->wetness, 0, 1, error));
    TRY(check_range("\"snow_cover\"", w->snow_cover, 0, 1, error));
    TRY(check_range("wind: \"from\"", w->wind_from, -360, 360, error));
    TRY(check_range("wind: \"speed\"", w->wind_speed, 0, FASTEST_WIND, error));
    TRY(check_range("drifted_for", w->drifted_for, -LONGEST_DRIFT, LONGEST_DRIFT, error));
    trl_status status = place_check(body, w->drifted_at, error);
    if (status != TRL_OK)
        error_prefix(error, "drifted_at");
    return status;
}

static int lowest_first(const void *a, const void *b) {
    const trl_cloud_layer *one = a;
    const trl_cloud_layer *other = b;
    return COMPARE(one->cover > 0 ? one->base : INFINITY,
                   other->cover > 0 ? other->base : INFINITY);
}

static trl_status sort_layers(trl_weather *w, uint32_t *count, trl_error *error) {
    sort(w->clouds, COUNT_OF(w->clouds), sizeof *w->clouds, lowest_first);
    if (w->clouds[TRL_MAX_CLOUD_LAYERS].cover > 0)
        return FAIL(error, TRL_ERROR_LIMIT, "clouds: at most %d layers may have a cover",
                    TRL_MAX_CLOUD_LAYERS);
    for (*count = 0; *count < TRL_MAX_CLOUD_LAYERS && w->clouds[*count].cover > 0; ++*count) {
        const trl_cloud_layer *layer = &w->clouds[*count];
        if (*count && layer->base < layer[-1].top)
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "clouds: one layer's \"base\" is %g, below another's \"top\" of %g",
                        layer->base, layer[-1].top);
    }
    return TRL_OK;
}

static trl_status make_systems(world_weather *w, surface *ground, uint32_t layer_count,
                               uint32_t seed, trl_error *error) {
    bool is_made = w->map_is_given || (w->map.texels && w->map_seed == seed);
    if (is_made || !layer_count || body_is_flat(&ground->body))
        return TRL_OK;
    TRY(systems_make(&w->map, ground, seed, error));
    w->map_seed = seed;
    return TRL_OK;
}

trl_status weather_set(world_weather *w, surface *ground, trl_weather given, trl_error *error) {
    uint32_t count;
    TRY(check_weather(&given, &ground->body, error));
    TRY(sort_layers(&given, &count, error));
    TRY(make_systems(w, ground, count, given.seed, error));
    w->given = given;
    w->layer_count = count;
    return TRL_OK;
}

trl_status weather_set_map(world_weather *w, surface *ground, const trl_source *source,
                           map_reading how, trl_error *error) {
    if (source || w->map_is_given)
        TRY(flat_map_of_source(&w->map, ground, source, how, error));
    w->map_is_given = source != NULL;
    return make_systems(w, ground, w->layer_count, w->given.seed, error);
}

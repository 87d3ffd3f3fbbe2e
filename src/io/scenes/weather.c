/* A scene's clouds, fog, rain, snow and wind. */
#include "base/maths.h"
#include "base/usual_sky.h"
#include "io/scenes/scene.h"

#define SECONDS_IN_DAY 86400
#define USUAL_WIND_FROM 270

/* With no "cover", a globe has the Earth's: systems with clear skies between them. A cover that was
 * asked for is kept to more closely. */
#define USUAL_COVER 0.5
#define SYSTEMS_WITH_COVER 0.2
#define COVER_WHILE_FALLING 0.97

/* Metres over the ground that the scene is about. */
#define USUAL_FOG_DEPTH 1500
#define USUAL_INVENTED_GROUND 900 /* its height, where the scene is about no place */
#define LOWEST_USUAL_FOG_TOP 3000

/* Millimetres an hour, that soak the ground or whiten it. */
#define SOAKING_RAIN 2.0
#define WHITENING_SNOW 0.7

/* In the order of trl_cloud_kind. */
static const char *const kind_names[] = {"cumulus", "stratus", "cirrus", NULL};

typedef struct weather_reader {
    trl_scene *scene;
    trl_weather weather;
    double ground;  /* its height; NaN until it is needed */
    json_t *map;    /* a raster's entry, or NULL */
    double systems; /* NaN unless a layer has it */
    bool has_cover;
} weather_reader;

static trl_status find_ground(weather_reader *r, trl_error *error) {
    if (!isnan(r->ground))
        return TRL_OK;
    r->ground = invents_land(r->scene->relief) ? USUAL_INVENTED_GROUND : 0;
    const double *at = scene_focus(r->scene);
    if (!at)
        return TRL_OK;
    return trl_world_surface_heights(r->scene->world, 1, (const double(*)[2])at, &r->ground, error);
}

static trl_status read_cover(weather_reader *r, json_t *cover, trl_cloud_layer *layer,
                             trl_error *error) {
    r->has_cover |= cover != NULL;
    if (!json_is_string(cover) && !json_is_object(cover))
        return read_field(cover, OPTIONAL("cover", NUMBER, &layer->cover), error);
    if (r->map)
        return FAIL(error, TRL_ERROR_FORMAT, "only one layer's \"cover\" may be a raster");
    r->map = cover;
    layer->cover = 1;
    return TRL_OK;
}

/* `entry` may be NULL. The layer has the kind and the cover that it takes without those keys. */
static trl_status read_layer(weather_reader *r, json_t *entry, trl_cloud_layer *layer,
                             trl_error *error) {
    const char *kind_name = kind_names[layer->kind];
    json_t *cover = NULL;
    layer->base = layer->top = NAN;
    layer->density = 1;
    const field fields[] = {
        OPTIONAL("kind", TEXT, &kind_name),           OPTIONAL("cover", ANY, &cover),
        OPTIONAL("base", NUMBER, &layer->base),       OPTIONAL("top", NUMBER, &layer->top),
        OPTIONAL("density", NUMBER, &layer->density), OPTIONAL("systems", NUMBER, &r->systems),
        OPTIONAL("seed", WHOLE, &r->weather.seed),
    };
    if (entry)
        TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    if (!(layer->density > 0))
        return FAIL(error, TRL_ERROR_FORMAT, "\"density\" must be above 0");
    unsigned kind;
    TRY(read_choice("kind", kind_name, kind_names, &kind, error));
    layer->kind = (trl_cloud_kind)kind;
    TRY(read_cover(r, cover, layer, error));
    usual_cloud usual = usual_cloud_of(layer->kind);
    if (isnan(layer->base) && isnan(layer->top)) {
        TRY(find_ground(r, error));
        layer->base = r->ground + usual.over_ground;
    }
    /* A low layer is thinner, so that it stays off ground at sea level. */
    if (isnan(layer->base))
        layer->base = layer->top - lesser(usual.depth, fabs(layer->top) / 2);
    if (isnan(layer->top))
        layer->top = layer->base + usual.depth;
    /* The library would take two zeros for the usual heights. */
    if (layer->cover > 0 && layer->base == 0 && layer->top == 0)
        return FAIL(error, TRL_ERROR_FORMAT, "\"top\" is 0; it must be above \"base\", which is 0");
    return TRL_OK;
}

static trl_status read_clouds(weather_reader *r, json_t *clouds, trl_error *error) {
    trl_weather *w = &r->weather;
    bool is_list = json_is_array(clouds);
    if (clouds && !is_list && !json_is_object(clouds))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"clouds\" must be a layer, such as {\"cover\": 0.4} or {\"kind\": "
                    "\"cumulus\"}, or a list of layers");
    bool falls = w->rain + w->snow > 0;
    size_t count = is_list ? json_array_size(clouds) : clouds || falls;
    TRY(check_length("clouds", count, TRL_MAX_CLOUD_LAYERS, error));
    for (size_t k = 0; k < count; k++) {
        w->clouds[k] = (trl_cloud_layer){.kind = falls ? TRL_CLOUD_STRATUS : TRL_CLOUD_CUMULUS,
                                         .cover = falls ? COVER_WHILE_FALLING : USUAL_COVER};
        trl_status status =
            read_layer(r, is_list ? json_array_get(clouds, k) : clouds, &w->clouds[k], error);
        TRY(is_list ? under_item(status, "clouds", k, error) : under_name(status, "clouds", error));
    }
    w->systems = r->has_cover || falls ? SYSTEMS_WITH_COVER : 1;
    w->systems = isnan(r->systems) ? w->systems : r->systems;
    return TRL_OK;
}

static trl_status read_fog(weather_reader *r, json_t *fog, trl_error *error) {
    trl_weather *w = &r->weather;
    w->fog_top = NAN;
    const field fields[] = {REQUIRED("visibility", NUMBER, &w->visibility),
                            OPTIONAL("top", NUMBER, &w->fog_top)};
    TRY(read_fields(fog, fields, COUNT_OF(fields), error));
    if (w->visibility == 0)
        return FAIL(error, TRL_ERROR_FORMAT, "\"visibility\" is 0; it must be at least 1 m");
    /* The library takes a 0 for a top that was forgotten. */
    if (w->fog_top == 0)
        w->fog_top = 1e-9;
    if (!isnan(w->fog_top))
        return TRL_OK;
    TRY(find_ground(r, error));
    w->fog_top = greater(r->ground + USUAL_FOG_DEPTH, LOWEST_USUAL_FOG_TOP);
    return TRL_OK;
}

trl_status scene_read_wind(json_t *wind, trl_weather *weather, trl_error *error) {
    weather->wind_from = USUAL_WIND_FROM;
    const field fields[] = {OPTIONAL("from", NUMBER, &weather->wind_from),
                            REQUIRED("speed", NUMBER, &weather->wind_speed)};
    return under_name(read_fields(wind, fields, COUNT_OF(fields), error), "wind", error);
}

/* Pictures are read as imagery, and anything else as numbers. */
static trl_status set_cloud_map(trl_scene *scene, json_t *entry, trl_error *error) {
    const char *file =
        json_string_value(json_is_object(entry) ? json_object_get(entry, "file") : entry);
    bool is_picture = file && has_ending(file, ".png .jpg .jpeg .webp");
    trl_source source;
    TRY(scene_open_overlay(scene, entry, is_picture ? ROLE_IMAGERY : ROLE_MASK, &source, error));
    return trl_world_set_cloud_map(scene->world, &source, is_picture, error);
}

trl_status scene_set_weather(trl_scene *scene, const weather_keys *keys, trl_error *error) {
    weather_reader r = {scene, TRL_INIT(trl_weather), .ground = NAN, .systems = NAN};
    trl_weather *w = &r.weather;
    w->rain = keys->rain;
    w->snow = keys->snow;
    w->wetness =
        isnan(keys->wetness) ? clamp(sqrt(fabs(w->rain) / SOAKING_RAIN), 0, 1) : keys->wetness;
    w->snow_cover =
        isnan(keys->snow_cover) ? clamp(w->snow / WHITENING_SNOW, 0, 1) : keys->snow_cover;
    if (!keys->without_clouds)
        TRY(read_clouds(&r, keys->clouds, error));
    if (keys->fog)
        TRY(under_name(read_fog(&r, keys->fog, error), "fog", error));
    if (keys->wind)
        TRY(scene_read_wind(keys->wind, w, error));
    if (!isnan(scene->time))
        w->drifted_for = fmod(scene->time, SECONDS_IN_DAY);
    for (int k = 0; k < 2 && scene_focus(scene); k++)
        w->drifted_at[k] = scene_focus(scene)[k];
    if (keys->is_for_queries)
        return TRL_OK;
    if (r.map)
        TRY(under_name(set_cloud_map(scene, r.map, error), "clouds: cover", error));
    return trl_world_set_weather(scene->world, w, error);
}

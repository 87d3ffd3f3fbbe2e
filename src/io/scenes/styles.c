/* What each style adds to a scene's own keys. */
#include "base/maths.h"
#include "io/scenes/scene.h"
#include "io/sources/sea.h"

#define OVERVIEW_SIDE 1024
#define WIDE_REACH 1e6 /* metres */
#define HIGH_MOUNTAINS 4000

/* Data is mostly seen whole, from far off, where ordinary haze would hide it. It gets these shares
 * of the usual gases and dust. */
#define THIN_AIR_GASES 0.45
#define THIN_AIR_DUST 0.3
#define NATURAL_GASES 0.8 /* its shade needs the light of the sky */

/* Where the land is unknown, the climate's limits hold. */
static const char plants[] =
    "[{\"model\": \"builtin:conifer\", \"per_km2\": 14000, \"slope\": [0, 47],"
    "  \"temperature\": [-1.5, 11], \"moisture\": [0.3, 1], \"scale\": [0.6, 1.15],"
    "  \"clumping\": 0.9, \"clump_size\": 300, \"cull_distance\": 5000,"
    "  \"land\": {\"unknown\": 0.8, \"conifers\": 1, \"mixed_forest\": 0.5, \"park\": 0.03,"
    "           \"shrubs\": 0.04, \"town\": 0.015}},"
    " {\"model\": \"builtin:broadleaf\", \"per_km2\": 8000, \"slope\": [0, 44],"
    "  \"temperature\": [9, 40], \"moisture\": [0.4, 1], \"scale\": [0.6, 1.15],"
    "  \"clumping\": 0.98, \"clump_size\": 250, \"cull_distance\": 5000,"
    "  \"land\": {\"unknown\": 0.5, \"broadleaves\": 1, \"mixed_forest\": 0.5, \"park\": 0.2,"
    "           \"savanna\": 0.07, \"shrubs\": 0.03, \"wetland\": 0.03, \"town\": 0.1}},"
    " {\"model\": \"builtin:bush\", \"per_km2\": 9000, \"slope\": [0, 45],"
    "  \"temperature\": [-2, 40], \"moisture\": [0.2, 1], \"scale\": [0.5, 1.5],"
    "  \"clumping\": 0.9, \"clump_size\": 30, \"cull_distance\": 1000,"
    "  \"land\": {\"unknown\": 0.35, \"shrubs\": 1, \"savanna\": 0.2, \"steppe\": 0.15,"
    "           \"tundra\": 0.15, \"wetland\": 0.3, \"conifers\": 0.2, \"broadleaves\": 0.35,"
    "           \"mixed_forest\": 0.3, \"park\": 0.1, \"town\": 0.15}},"
    " {\"model\": \"builtin:grass\", \"per_km2\": 5000000, \"slope\": [0, 38],"
    "  \"temperature\": [-2, 40], \"moisture\": [0.3, 1], \"scale\": [0.6, 1.2], \"align\": 0.8,"
    "  \"clumping\": 0.4, \"clump_size\": 2, \"cull_distance\": 60,"
    "  \"land\": {\"unknown\": 1, \"grass\": 1, \"wetland\": 1, \"crops\": 0.8, \"savanna\": 0.7,"
    "           \"park\": 0.5, \"shrubs\": 0.6, \"steppe\": 0.4, \"tundra\": 0.4,"
    "           \"conifers\": 0.2, \"broadleaves\": 0.3, \"mixed_forest\": 0.3}},"
    " {\"model\": \"builtin:rock\", \"per_km2\": 3000, \"slope\": [6, 42],"
    "  \"temperature\": [-6, 40], \"scale\": [0.2, 1.5], \"align\": 1,"
    "  \"clumping\": 1, \"clump_size\": 40, \"cull_distance\": 800,"
    "  \"land\": {\"unknown\": 0.4, \"rock\": 1, \"tundra\": 0.5, \"steppe\": 0.2,"
    "           \"shrubs\": 0.2, \"conifers\": 0.2}}]";

static const char stones[] =
    "[{\"model\": \"builtin:rock\", \"per_km2\": 60000, \"scale\": [0.03, 0.3], \"align\": 1,"
    "  \"clumping\": 0.9, \"clump_size\": 8, \"cull_distance\": 250}]";

trl_status scene_choose_style(trl_scene *scene, const char *chosen, const char *key,
                              trl_error *error) {
    /* In the order of scene_style. */
    static const char *const styles[] = {"measured", "natural", "map", NULL};
    unsigned style = is_bare_files(scene) ? STYLE_MEASURED : STYLE_NONE;
    if (key)
        TRY(read_choice("style", key, styles, &style, error));
    if (chosen)
        TRY(read_choice("style", chosen, styles, &style, error));
    scene->style = (scene_style)style;
    return TRL_OK;
}

static void note_range(ground_survey *survey, const overview *view, bool has_sea_level) {
    float low = INFINITY;
    float high = -INFINITY;
    for (size_t k = 0; k < (size_t)view->width * view->height; k++) {
        low = view->values[k] < low ? view->values[k] : low;
        high = view->values[k] > high ? view->values[k] : high;
    }
    if (has_sea_level && survey->is_wide)
        low = MAX(low, 0);
    bool is_first = survey->low == survey->high;
    if (low < high) {
        survey->low = is_first ? low : lesser(survey->low, low);
        survey->high = is_first ? high : greater(survey->high, high);
    }
}

trl_status style_survey(trl_scene *scene, const trl_body *body, json_t *ocean, trl_source *source,
                        trl_source *dry, trl_error *error) {
    ground_survey *survey = &scene->survey;
    survey->is_wide |= body->radius > 0 && source->reach > WIDE_REACH;
    /* On flat ground with no map's projection, a height of 0 means nothing. */
    bool has_sea_level = body->radius > 0 ? is_earth_or_flat(body) : scene->flat_crs != NULL;
    bool seeks_sea = scene->style == STYLE_NATURAL && !json_is_null(ocean) &&
                     (has_sea_level || ocean) &&
                     json_number_value(json_object_get(ocean, "level")) == 0;
    if (!seeks_sea && scene->style != STYLE_MAP)
        return TRL_OK;
    overview view;
    TRY(overview_read(&scene->host, source, OVERVIEW_SIDE, &view, error));
    sea_search how = {.voids_may_be_sea = !survey->is_surveyed, .floods_low_ground = ocean != NULL};
    survey->is_surveyed = true;
    note_range(survey, &view, has_sea_level);
    trl_source mask;
    bool found = false;
    trl_status status =
        seeks_sea ? sea_find(&scene->host, &view, how, source, &mask, &found, error) : TRL_OK;
    host_free(&scene->host, view.values);
    if (found) {
        release_sources(dry, dry->release != NULL);
        *dry = mask;
        survey->has_sea = true;
    }
    return status;
}

void style_environment(const trl_scene *scene, trl_environment *environment) {
    const trl_body *body = trl_world_body(scene->world);
    const ground_survey *survey = &scene->survey;
    bool is_earth = body->radius > 0 && is_earth_or_flat(body);
    if (is_earth && survey->has_elevation && scene->relief == TRL_RELIEF_NONE &&
        (environment->ocean || scene->style != STYLE_NONE))
        environment->tints |= TRL_TINT_SEA;
    if (scene->style == STYLE_NONE)
        return;
    if (!invents_land(scene->relief) && (survey->has_elevation || scene->style != STYLE_NATURAL))
        environment->tints |= TRL_TINT_BACKDROP;
    if (is_earth && survey->is_wide && scene->style != STYLE_NATURAL)
        environment->tints |= TRL_TINT_DEPTHS;
    environment->ocean |= survey->has_sea;
    if (scene->style == STYLE_MAP) {
        environment->tints |= TRL_TINT_HEIGHTS;
        environment->tint_heights[0] = survey->low;
        environment->tint_heights[1] = survey->high > survey->low ? survey->high : HIGH_MOUNTAINS;
        environment->atmosphere = false;
        environment->shadows = false;
    } else if (!environment->atmosphere) {
        environment->atmosphere = is_earth_or_flat(body);
        double gases = scene->style == STYLE_NATURAL ? NATURAL_GASES : THIN_AIR_GASES;
        for (int channel = 0; channel < 3; channel++) {
            environment->rayleigh[channel] *= gases;
            environment->ozone[channel] *= gases;
            environment->mie[channel] *= THIN_AIR_DUST;
        }
    }
}

trl_status style_scatter(const trl_scene *scene, json_t **scatter, trl_error *error) {
    if (scene->style != STYLE_NATURAL)
        return TRL_OK;
    *scatter =
        json_loads(is_earth_or_flat(trl_world_body(scene->world)) ? plants : stones, 0, NULL);
    return *scatter ? TRL_OK : FAIL_MEMORY(error);
}

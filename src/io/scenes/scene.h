/* A scene, and the steps that build its world from JSON. */
#ifndef IO_SCENES_SCENE_H
#define IO_SCENES_SCENE_H

#include "io/common/context.h"
#include "io/common/files.h"
#include "io/common/json_fields.h"
#include "io/rasters/notes.h"
#include "io/vectors/batch.h"

#include <math.h>

#define SCENE_VERSION 1
#define DEFAULT_SCENE "earthlike"

/* What a scene's name stands for. */
typedef enum scene_origin { FROM_PRESET, FROM_SCENE_FILE, FROM_RASTER, FROM_LIST } scene_origin;

/* A scene file with no style has only what its keys ask for. */
typedef enum scene_style { STYLE_MEASURED, STYLE_NATURAL, STYLE_MAP, STYLE_NONE } scene_style;

/* For a number that is NaN if its key is absent. */
static inline double given_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

static inline bool invents_land(trl_relief relief) {
    return relief != TRL_RELIEF_NONE && relief != TRL_RELIEF_DETAIL;
}

/* What a default camera should show: the elevation, or else the first of the imagery, or else the
 * vectors, or else the first prop. With no style, it is only the last raster of elevation. */
typedef struct scene_subject {
    bool known;
    double at[2];
    double reach; /* metres around that place */
} scene_subject;

/* The key "camera". Numbers that it lacks are NaN. */
typedef struct stated_camera {
    double at[3], above[3], look[3], look_at[3];
} stated_camera;

/* What a style has learned from the elevation. */
typedef struct ground_survey {
    bool has_elevation, has_sea;
    bool is_surveyed; /* one raster has been, so the voids of the next are no sea */
    bool is_wide;     /* it shows a good part of a globe */
    scene_subject extent;
    double low, high; /* of its land; both 0 if that was not needed */
} ground_survey;

struct trl_scene {
    trl_host host;
    trl_world *world;
    char name[PATH_SIZE];
    scene_origin origin;
    bool allow_network, shapes_only;
    char *flat_crs;      /* what X and Y of flat ground are, as WKT; or NULL */
    raster_notes *notes; /* while its elevation and imagery are opened; or NULL */
    double exposure;
    trl_relief relief;
    bool has_rivers;
    scene_subject subject;
    ARRAY(map_point) outline; /* places around the subject's rasters; it may be empty */
    scene_style style;
    ground_survey survey;
    stated_camera camera;
    ARRAY(char *) credits;
    char *track; /* as trl_scene_track gives it */

    ARRAY(struct mover_layer) movers;
    size_t mover_count; /* in all of those */
    double fps;
    double date, earliest_date; /* as trl_scene_set_mover_epoch has them; NaN for none */

    double time;        /* as trl_scene_date gives it */
    double location[2]; /* of flat ground, on the Earth; NaN for none */
    bool lights_streets;
};

/* scene.c: trl_scene_open that also hands over the JSON, unless `json` is NULL. A pipe can be read
 * only once. */
trl_status scene_open(const trl_scene_desc *desc, trl_scene **opened, json_t **json,
                      trl_error *error);

/* Its user wrote no keys, so its errors name none. */
static inline bool is_bare_files(const trl_scene *scene) {
    return scene->origin == FROM_RASTER || scene->origin == FROM_LIST;
}

/* Keeps a copy, unless it is empty or is there already. */
trl_status scene_add_credit(trl_scene *scene, const char *text, trl_error *error);

/* presets.c: a scene file's text, or NULL if there is no such preset. */
const char *preset_text(const char *name);
extern const char *const preset_names[]; /* it ends in NULL */

/* text.c */

/* By its ending, or else by how it begins. */
bool is_scene_file(const char *name);

/* The JSON that the desc's text is, or else that the scene's name stands for, with any preset and
 * the desc's files merged in. It sets the scene's origin. `root` starts NULL, and must be released
 * either way. */
trl_status scene_read_json(trl_scene *scene, const trl_scene_desc *desc, json_t **root,
                           trl_error *error);

/* The path of a file that the scene names. */
trl_status scene_path(const trl_scene *scene, const char *name, char path[PATH_SIZE],
                      trl_error *error);

/* list.c: gives each file an entry under the key that suits it. `first` may be NULL. */
trl_status scene_add_files(const trl_scene *scene, const char *first, const trl_scene_desc *desc,
                           json_t *root, trl_error *error);

/* rasters.c */

/* The body that rasters are placed on. Unless it is known, the first one decides. */
typedef struct scene_body {
    bool known;
    trl_body body;
} scene_body;

/* The key that an entry is under. The first three are those of trl_raster_use. */
typedef enum raster_role {
    ROLE_ELEVATION,
    ROLE_IMAGERY,
    ROLE_MASK,
    ROLE_LAND_COVER,
    ROLE_GEOID
} raster_role;

/* The caller owns the source. `above_ellipsoid` may be NULL. */
trl_status scene_open_raster(trl_scene *scene, json_t *entry, raster_role role, scene_body *body,
                             trl_source *source, bool *above_ellipsoid, trl_error *error);

/* One that lies on the world's body, and has no say in the default camera. */
trl_status scene_open_overlay(trl_scene *scene, json_t *entry, raster_role role, trl_source *source,
                              trl_error *error);

/* ground.c */
typedef struct ground_keys {
    double radius; /* NaN if absent */
    double polar_radius;
    const char *cover;
    json_t *elevation, *imagery, *land_cover, *geoid, *relief, *biomes, *materials;
    json_t *ocean; /* as it is written, so it may be JSON's null */
} ground_keys;

/* Leaves in the desc those of the caller's sources that it has not taken over. */
trl_status scene_create_world(trl_scene *scene, const ground_keys *keys, trl_scene_desc *desc,
                              trl_error *error);
void release_sources(const trl_source *sources, size_t count);

/* subject.c */

/* Makes the default camera show a raster of elevation too. `source` is NULL for tiles, of which
 * only a part is shown. */
trl_status subject_add_ground(trl_scene *scene, const trl_body *body, scene_subject ground,
                              const trl_source *source, trl_error *error);

/* Moves a pinhole camera, without turning it, until the outline just fills its picture. */
trl_status subject_fit(const trl_scene *scene, trl_camera *camera, trl_error *error);

/* In a list of files, warns if one lies nowhere near the elevation. */
void subject_check_near(const trl_scene *scene, const trl_body *body, const char *name,
                        scene_subject other, const char *advice);

/* Makes it show the features, if there is nothing else, or nothing of a like size. */
void subject_add_features(trl_scene *scene, scene_subject features, bool is_town);

/* styles.c */

/* Of the desc, or else of the key, or else the origin's own. Either may be NULL. */
trl_status scene_choose_style(trl_scene *scene, const char *chosen, const char *key,
                              trl_error *error);

/* Looks at one of the elevation sources, in their order, for what the style needs. It may give the
 * source a sea bed, and then replaces `dry`, which starts zeroed and must be released. */
trl_status style_survey(trl_scene *scene, const trl_body *body, json_t *ocean, trl_source *source,
                        trl_source *dry, trl_error *error);

void style_environment(const trl_scene *scene, trl_environment *environment);

/* The value of "scatter" for a scene that has none; or NULL. It must be released. */
trl_status style_scatter(const trl_scene *scene, json_t **scatter, trl_error *error);

/* camera_keys.c */
trl_status scene_read_camera(trl_scene *scene, json_t *camera, trl_error *error);

/* The place that the scene is about: its camera's, or its subject's; or NULL. */
const double *scene_focus(const trl_scene *scene);

/* Moves or turns a default camera as the scene's key says. */
trl_status scene_apply_camera(const trl_scene *scene, trl_camera *camera, trl_error *error);

/* The rest need the scene's world. Each takes the values of keys, or NULL for an absent one. */

/* environment.c */
typedef struct environment_keys {
    json_t *ocean, *atmosphere, *hapke, *wind;
    bool without_atmosphere, without_hapke;       /* they are turned off */
    bool shadows, bounce, plain_sky, town_lights; /* true if absent */
    double sun_diameter;                          /* NaN if absent */
} environment_keys;

trl_status scene_set_environment(const trl_scene *scene, const environment_keys *keys,
                                 trl_error *error);

/* weather.c */
typedef struct weather_keys {
    json_t *clouds, *fog, *wind;
    bool without_clouds; /* they are turned off */
    double rain, snow;
    double wetness, snow_cover; /* NaN if absent */
    bool is_for_queries;        /* the keys are read, and nothing is set */
} weather_keys;

trl_status scene_set_weather(trl_scene *scene, const weather_keys *keys, trl_error *error);
trl_status scene_read_wind(json_t *wind, trl_weather *weather, trl_error *error);

/* materials.c */
trl_status scene_set_materials(const trl_scene *scene, json_t *materials, trl_error *error);

/* edits.c */
trl_status scene_add_edits(const trl_scene *scene, json_t *edits, trl_error *error);

/* One with a height of NaN takes the ground's. */
trl_status scene_add_edit(const trl_scene *scene, trl_edit_desc desc, trl_error *error);

/* vectors.c: also adds the edits, after roads and water and before buildings. */
trl_status scene_add_vectors(trl_scene *scene, json_t *vectors, json_t *edits, trl_error *error);

/* Whether a "mask" names vectors. If so, the second reads it. The batch must be freed either way.
 */
bool is_vector_mask(const trl_scene *scene, json_t *mask);
trl_status scene_read_vector_mask(trl_scene *scene, json_t *mask, feature_batch *shapes,
                                  trl_error *error);

/* props.c */
typedef struct layer_keys {
    json_t *props, *scatter, *movers;
} layer_keys;

trl_status scene_add_props(trl_scene *scene, const layer_keys *keys, trl_error *error);

/* From the key "class" of a layer's entry. */
trl_status scene_set_class(const trl_scene *scene, trl_layer layer, const char *name,
                           trl_error *error);

/* export_mesh.c: the calling thread must have the C locale. */
trl_status export_mesh(const trl_scene *scene, const trl_export_desc *desc,
                       const trl_collider *collider, trl_error *error);

/* Whether Earth's air and plants suit a body whose scene does not say. */
bool is_earth_or_flat(const trl_body *body);

#endif

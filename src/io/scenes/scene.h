/* A scene, and the steps that build its world from JSON. */
#ifndef IO_SCENES_SCENE_H
#define IO_SCENES_SCENE_H

#include "io/common/context.h"
#include "io/common/files.h"
#include "io/common/json_fields.h"
#include "io/rasters/notes.h"

#define SCENE_VERSION 1
#define DEFAULT_SCENE "earthlike"

/* What a scene's name stands for. */
typedef enum scene_origin { FROM_PRESET, FROM_SCENE_FILE, FROM_RASTER } scene_origin;

/* What a default camera should show: the last elevation raster, or else the first of imagery, or
 * else the first prop. */
typedef struct scene_subject {
    bool known;
    double at[2];
    double reach; /* metres around that place */
} scene_subject;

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
    scene_subject subject;

    ARRAY(struct mover_layer) movers;
    size_t mover_count; /* in all of those */
    double fps;
    double date, earliest_date; /* as trl_scene_set_date has them; NaN for none */
};

/* scene.c: trl_scene_open that also hands over the JSON, unless `json` is NULL. A pipe can be read
 * only once. */
trl_status scene_open(const trl_scene_desc *desc, trl_scene **opened, json_t **json,
                      trl_error *error);

/* presets.c: a scene file's text, or NULL if there is no such preset. */
const char *preset_text(const char *name);

/* text.c */

/* By its ending, or else by how it begins. */
bool is_scene_file(const char *name);

/* The JSON that `text` is, or with NULL that the scene's name stands for, with any preset merged
 * in. It sets the scene's origin. `root` starts NULL, and must be released either way. */
trl_status scene_read_json(trl_scene *scene, const char *text, json_t **root, trl_error *error);

/* The path of a file that the scene names. */
trl_status scene_path(const trl_scene *scene, const char *name, char path[PATH_SIZE],
                      trl_error *error);

/* rasters.c */

/* The body that rasters are placed on. Unless it is known, the first one decides. */
typedef struct scene_body {
    bool known;
    trl_body body;
} scene_body;

/* Opens an entry of "elevation" or "imagery", or a "mask". The caller owns the source. */
trl_status scene_open_raster(trl_scene *scene, json_t *entry, trl_raster_use use, scene_body *body,
                             trl_source *source, trl_error *error);

/* The rest need the scene's world. Each takes the values of keys, or NULL for an absent one. */

/* environment.c */
typedef struct environment_keys {
    json_t *ocean, *atmosphere;
    bool shadows;        /* true if absent */
    double sun_diameter; /* NaN if absent */
} environment_keys;

trl_status scene_set_environment(const trl_scene *scene, const environment_keys *keys,
                                 trl_error *error);

/* materials.c */
trl_status scene_set_materials(const trl_scene *scene, json_t *materials, trl_error *error);

/* edits.c */
trl_status scene_add_edits(const trl_scene *scene, json_t *edits, trl_error *error);

/* props.c */
typedef struct layer_keys {
    json_t *props, *scatter, *movers;
} layer_keys;

trl_status scene_add_props(trl_scene *scene, const layer_keys *keys, trl_error *error);

/* From the key "class" of a layer's entry. */
trl_status scene_set_class(const trl_scene *scene, trl_layer layer, const char *name,
                           trl_error *error);

/* Whether Earth's air and plants suit a body whose scene does not say. */
bool is_earth_or_flat(const trl_body *body);

#endif

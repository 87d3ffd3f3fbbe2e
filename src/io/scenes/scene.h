/* A scene, and the steps that build its world from JSON. */
#ifndef IO_SCENES_SCENE_H
#define IO_SCENES_SCENE_H

#include "io/common/files.h"
#include "io/common/json_fields.h"

#define SCENE_VERSION 1

struct trl_scene {
    trl_host host;
    trl_world *world;
    char name[PATH_SIZE];
    bool from_file;
    bool raster_alone, allow_network;
    char *flat_crs; /* WKT, or NULL */
    double exposure;
    trl_relief relief;
    /* What a default camera should show: the last elevation raster, or else the first prop. */
    bool has_subject;
    double subject[2], subject_reach;
};

/* trl_scene_open that also hands over the JSON, unless `json` is NULL: a pipe is read only once. */
trl_status scene_open(const trl_scene_desc *desc, trl_scene **opened, json_t **json,
                      trl_error *error);

/* presets.c: a scene file's text, or NULL. */
const char *preset_text(const char *name);

/* scene_text.c: the JSON that `name` stands for, with any preset merged in. */
bool is_scene_file(const char *name);
trl_status scene_json(trl_scene *scene, json_t **root, trl_error *error);
trl_status scene_path(const trl_scene *scene, const char *name, char path[PATH_SIZE],
                      trl_error *error);

/* scene_rasters.c. With no `body` yet, it takes the raster's. */
typedef struct scene_body {
    bool known;
    trl_body body;
} scene_body;
trl_status scene_raster(trl_scene *scene, json_t *entry, trl_raster_use use, scene_body *body,
                        trl_source *source, trl_error *error);

/* scene_materials.c, scene_edits.c and scene_props.c */
trl_status scene_materials(trl_scene *scene, json_t *materials, trl_error *error);
trl_status scene_edit(trl_scene *scene, json_t *entry, trl_error *error);
trl_status scene_props(trl_scene *scene, json_t *listed, json_t *scattered, trl_error *error);

#endif

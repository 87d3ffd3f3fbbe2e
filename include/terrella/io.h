/* Files (pkg-config name terrella-io): rasters, models, scenes, tables and pictures.
 *
 * An object here is used by one thread at a time. Every file that is written appears whole or not
 * at all, and an earlier file of that name is kept until then. */
#ifndef TERRELLA_IO_H
#define TERRELLA_IO_H

#include <terrella/terrella.h>

TRL_BEGIN_DECLS

typedef enum trl_raster_use { TRL_USE_ELEVATION, TRL_USE_IMAGERY, TRL_USE_MASK } trl_raster_use;

/* The fields are the keys of a scene file's raster entry. */
typedef struct trl_raster_desc {
    size_t struct_size;
    const trl_host *host; /* its log is told what had to be assumed */
    const char *file;
    trl_raster_use use;
    const trl_body *body;  /* to place it on; NULL: the one that the file names */
    const char *flat_crs;  /* what X and Y of flat ground are; NULL: the file's own coordinates */
    const char *crs;       /* in place of the file's, in any form that GDAL takes */
    uint32_t band;         /* from 1; 0: the first */
    const char *unit;      /* of heights: "m", "ft", "us-ft", "km", "cm" or "mm" */
    const double *nodata;  /* in place of the file's, or NULL */
    bool linear;           /* imagery: its values are linear light, not sRGB */
    const double *classes; /* a mask: the values that count as 1 */
    size_t class_count;

    /* For a heightmap with no georeferencing. */
    double cell_size;
    double height_range[2]; /* the heights of the type's least and greatest value, or of 0 and 1 */
    double origin[2];       /* of its south-west corner */
    /* For one with no header either. */
    uint32_t size[2]; /* {0, 0}: square */
    const char *type; /* "uint8", "uint16" (the default), "int16", "int32" or "float32" */
    bool big_endian;
} trl_raster_desc;

/* Fills in a source for trl_world_desc. If it goes to no world, call its release function. */
TRL_API trl_status trl_raster_open(const trl_raster_desc *desc, trl_source *source,
                                   trl_error *error);

/* The fields are the keys of a scene file's model entry. */
typedef struct trl_model_file_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file;              /* glTF, GLB, OBJ or FBX */
    double size;                   /* rescales it to this height; 0: as it is */
    const char *up;                /* "x", "y" or "z"; NULL: what the format or the file says */
    int32_t lod_levels;            /* as in trl_mesh_desc */
    const float *switch_distances; /* as in trl_mesh_desc */
    const char *const *lod_files;  /* authored LODs, with the same materials */
    size_t lod_file_count;
    float impostor_distance; /* as in trl_model_desc */
} trl_model_file_desc;

/* A change to the world, as trl_world_add_model is. */
TRL_API trl_status trl_world_load_model(trl_world *world, const trl_model_file_desc *desc,
                                        trl_model *model, trl_error *error);

typedef struct trl_scene trl_scene;

typedef struct trl_scene_desc {
    size_t struct_size;
    const trl_host *host;
    const char *name;     /* a preset, a scene file or an elevation raster; NULL: "earthlike" */
    const trl_body *body; /* these two replace the scene's own, unless NULL */
    const uint32_t *seed;
    uint32_t threads;
    bool without_imagery, without_props; /* for callers that only query; neither is loaded */
} trl_scene_desc;

TRL_API trl_status trl_scene_open(const trl_scene_desc *desc, trl_scene **scene, trl_error *error);

/* Destroys its world too. */
TRL_API void trl_scene_close(trl_scene *scene);
TRL_API trl_world *trl_scene_world(const trl_scene *scene);

/* The scene's fixed exposure, or 0. */
TRL_API double trl_scene_exposure(const trl_scene *scene);

/* Moves a camera whose lens is set to a good view of the scene. */
TRL_API trl_status trl_scene_place_camera(const trl_scene *scene, trl_camera *camera,
                                          trl_error *error);

/* Says what was understood of the raster, model, scene file or preset that the desc names, a line
 * at a time. A preset comes out as a scene file. */
TRL_API trl_status trl_describe(const trl_scene_desc *desc,
                                void (*line)(void *user, const char *text), void *user,
                                trl_error *error);

typedef struct trl_table trl_table;

typedef enum trl_table_kind {
    TRL_TABLE_POINTS,
    TRL_TABLE_RAYS,
    TRL_TABLE_INSTANCES,
    TRL_TABLE_PATH
} trl_table_kind;

/* Whatever the table does not give is NaN. */
typedef struct trl_row {
    size_t line;
    double at[2], alt, above, heading, pitch, roll, scale, time;
    double position[3], rotation[4], sun[3];
} trl_row;

/* Reads a table of any length, a row at a time. With a NULL `file` it reads standard input. */
TRL_API trl_status trl_table_open(const trl_host *host, const char *file, trl_table_kind kind,
                                  const trl_body *body, trl_table **table, trl_error *error);

/* Sets *row to NULL at the end. A row lasts until the next call. */
TRL_API trl_status trl_table_next(trl_table *table, const trl_row **row, trl_error *error);

/* False if the next row has yet to arrive down a pipe, so that a caller can answer what it has. */
TRL_API bool trl_table_ready(const trl_table *table);
TRL_API void trl_table_close(trl_table *table);

typedef struct trl_path trl_path;

/* A table with a time column is sampled smoothly at `fps`; in any other, each row is a frame. The
 * world must outlive the path. */
TRL_API trl_status trl_path_open(const trl_host *host, const char *file, const trl_world *world,
                                 double fps, trl_path **path, trl_error *error);
TRL_API size_t trl_path_frames(const trl_path *path);

/* Sets the camera's position and rotation, and the sun if the path has one. `time` may be NULL. */
TRL_API trl_status trl_path_frame(const trl_path *path, size_t index, trl_frame *frame,
                                  double *time, trl_error *error);
TRL_API void trl_path_close(trl_path *path);

/* JPEG if the name ends in .jpg or .jpeg, else PNG. Alpha is left out. */
TRL_API trl_status trl_write_image(const char *file, const trl_image *image, trl_error *error);

/* TIFFs of `bands` values a pixel, rows from the top. */
TRL_API trl_status trl_write_floats(const char *file, uint32_t width, uint32_t height,
                                    uint32_t bands, const float *values, trl_error *error);
TRL_API trl_status trl_write_words(const char *file, uint32_t width, uint32_t height,
                                   uint32_t bands, const uint32_t *values, trl_error *error);

TRL_API trl_status trl_write_file(const char *file, const void *bytes, size_t size,
                                  trl_error *error);

/* Writes trl_world_collider's mesh as .glb or .obj, with X east, Y up and Z south, or its heights
 * as .tif. Each records the origin and the error bound, which `bound` also gets unless NULL. */
TRL_API trl_status trl_export_ground(const trl_scene *scene, const double at[2], double within,
                                     double spacing, const char *file, double *bound,
                                     trl_error *error);

TRL_END_DECLS
#endif

/* Files (pkg-config name terrella-io): rasters, models, scenes, tables and pictures.
 *
 * - Calls that take a const object may overlap on any threads; one that takes it without const may
 *   overlap no other call on it. Separate objects are independent.
 * - File names are UTF-8 on Windows, as base.h says of all paths.
 * - A desc's `host` may be NULL. Its log is told whatever had to be assumed.
 * - A file that is written appears whole or not at all, and an earlier one of that name is kept
 *   until then. Pipes, devices and /dev/stdout are written directly.
 * - No file makes these calls run code, and none makes them reach a network unless a desc's
 *   `allow_network` is set. Errors and the log leave out whatever in a URL may be a key.
 * - GDAL, OpenEXR, Assimp, GEOS, SQLite and libcurl are loaded by the first call that needs them,
 *   which fails with TRL_ERROR_FILE if they are absent. */
#ifndef TERRELLA_IO_H
#define TERRELLA_IO_H

#include <terrella/terrella.h>

TRL_BEGIN_DECLS

/* Rasters */

typedef enum trl_raster_use { TRL_USE_ELEVATION, TRL_USE_IMAGERY, TRL_USE_MASK } trl_raster_use;

/* From `crs` on, the fields are the keys of a scene file's raster entry. */
typedef struct trl_raster_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file; /* a path, or with `allow_network` also a URL or a /vsi path of GDAL's */
    trl_raster_use use;
    bool allow_network;
    const trl_body *body; /* to place it on; NULL: the one that the file names */
    const char *flat_crs; /* what X and Y of flat ground are; NULL: the file's own coordinates */

    const char *crs;       /* an EPSG code, PROJ string or WKT; NULL: the file's */
    uint32_t band;         /* from 1; 0: the first */
    const char *unit;      /* "m", "ft", "us-ft", "km", "dm", "cm" or "mm"; NULL: the file's */
    const double *nodata;  /* the stored value that marks a void; NULL: the file's */
    bool linear;           /* imagery: its values are linear light, not sRGB */
    const double *classes; /* a mask: the stored values that count as 1 */
    size_t class_count;

    /* For a heightmap with no georeferencing. */
    double cell_size;       /* 0: a metre, or more if that would make spikes */
    double height_range[2]; /* the heights of the type's least and greatest value, or of 0 and 1 */
    double origin[2];       /* X and Y of its south-west corner */

    /* For one with no header either. */
    bool big_endian;
    uint32_t size[2]; /* columns and rows; {0, 0}: square */
    const char *type; /* "uint8", "uint16" (the default), "int16", "int32" or "float32" */

    /* What the stored values mean. A height is stored * scale + offset, in `unit`; for imagery that
     * is linear light. */
    const double *scale, *offset; /* NULL: the file's */
    const char *variable;         /* of netCDF or HDF, or an EXR channel; NULL: chosen by name */
    const char *encoding;         /* of heights in colours: "terrarium" or "terrain-rgb"; or NULL */

    /* For imagery. Bands count from 1: red, green, blue and perhaps alpha, or one grey. */
    uint32_t bands[4]; /* zeros: the file's */
    double white;      /* the stored value that is white; 0: found from the file */

    /* For tiles: a path or URL with {z}, {x} and {y} in it, or an MBTiles or PMTiles archive. */
    const uint32_t *min_zoom, *max_zoom; /* NULL: all that there are; of a URL, 0 to 15 or 19 */
    uint32_t tile_size;                  /* pixels a side; 0: that of the first tile */
    uint32_t _spare;
    const double *bounds; /* of a server's tiles: west, south, east and north; NULL: the globe */
} trl_raster_desc;

/* Fills in `source`, which must start from TRL_INIT(trl_source). The file stays open until the
 * source is released: by the world that you give it to, or else by source->release(source->user).
 */
TRL_API trl_status trl_raster_open(const trl_raster_desc *desc, trl_source *source,
                                   trl_error *error);

/* Models */

/* From `size` on, the fields are the keys of a scene file's model entry. */
typedef struct trl_model_file_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file;              /* glTF, GLB, OBJ, FBX, PLY, STL or COLLADA */
    double size;                   /* rescales it to this height; 0: as it is */
    const char *up;                /* "x", "y" or "z"; NULL: what the format or the file says */
    int32_t lod_levels;            /* as in trl_mesh_desc; it also limits the file's own LODs */
    float impostor_distance;       /* as in trl_model_desc */
    const float *switch_distances; /* as in trl_mesh_desc */
    const char *const *lod_files;  /* authored LODs, with the same materials */
    size_t lod_file_count;
    bool without_vertex_colours; /* for a file that keeps other data in them */
    double turn; /* clockwise from above. With 180, the front of a glTF model is ahead */
} trl_model_file_desc;

/* Reads the file and hands it to trl_world_add_model, so it changes the world as that does. */
TRL_API trl_status trl_world_load_model(trl_world *world, const trl_model_file_desc *desc,
                                        trl_model *model, trl_error *error);

/* The sky */

/* Reads ISO 8601, as seconds since 1970. With no zone it is UTC. Years run from 1900 to 2099. */
TRL_API trl_status trl_date_from_text(const char *text, double *date, trl_error *error);

/* Sets frame->sun and frame->sky for a date. The Moon and Mars are known by their radii, and any
 * other body has the Earth's sky. Flat ground lies at the latitude and longitude of `location`,
 * which may be NULL for 45 north and 0 east. Nothing is bent by the air. */
TRL_API trl_status trl_sky_at(const trl_body *body, const double location[2], double date,
                              trl_frame *frame, trl_error *error);

/* Scenes: a world that was built from a preset, a scene file, or files of data. */

typedef struct trl_scene trl_scene;

typedef struct trl_scene_desc {
    size_t struct_size;
    const trl_host *host;
    const char *name;     /* a preset, a scene file or a file of data; NULL: "earthlike" */
    const trl_body *body; /* these two replace the scene's own, unless NULL */
    const uint32_t *seed;
    uint32_t threads;                    /* as in trl_world_desc */
    bool without_imagery, without_props; /* these are not loaded, for callers that only query */
    bool allow_network;                  /* for its rasters, as in trl_raster_desc */

    /* A scene file's text, in place of the file. Paths in it are then from the working folder, or
     * from the folder of `name` if there is one. */
    const char *text;
    bool shapes_only; /* models get no LODs or impostors, for callers that only query */
    /* Your own sources, which lie over the scene's. It releases each, even if it fails. Give them a
     * `centre` and a `reach`, for the default camera. */
    const trl_source *elevation, *imagery;
    size_t elevation_count, imagery_count;
    double fps; /* how many rows a second a mover's path has, if it has no times; 0: 30 */

    /* Files that follow `name`. Each joins the scene as elevation, imagery, land cover or vectors,
     * by what it holds. */
    const char *const *files;
    size_t file_count;
    const char *style; /* "measured", "natural" or "map", in place of the scene's own; or NULL */
    const char *time;  /* such as "2026-06-21T12:00Z", in place of the scene's own; or NULL */
} trl_scene_desc;

#define TRL_MAX_SCENE_FILES 1024

/* A NULL `desc` opens "earthlike". */
TRL_API trl_status trl_scene_open(const trl_scene_desc *desc, trl_scene **scene, trl_error *error);

/* Destroys its world too, so first destroy whatever uses that. */
TRL_API void trl_scene_close(trl_scene *scene);

/* The scene owns the world. It may be changed, and shared by threads, as any other. */
TRL_API trl_world *trl_scene_world(const trl_scene *scene);

/* The scene file's fixed factor on the light, or 0 if it has none. */
TRL_API double trl_scene_exposure(const trl_scene *scene);

/* Whom its data must be credited to: one text for each index from 0, and then NULL. They last as
 * long as the scene. */
TRL_API const char *trl_scene_credit(const trl_scene *scene, size_t index);

/* The first GPX or KML file among its vectors that has a line, for trl_path_open; or NULL. */
TRL_API const char *trl_scene_track(const trl_scene *scene);

#define TRL_MAX_SCENE_MOVERS 100000 /* paths, in all of a scene's "movers" */

/* How many of those it has. */
TRL_API size_t trl_scene_mover_count(const trl_scene *scene);

/* Puts them where their paths have them at this time, by trl_world_set_movers, and so changes the
 * world as that does. They start at 0, standing still. */
TRL_API trl_status trl_scene_place_movers(trl_scene *scene, double seconds, trl_error *error);

/* Says which date a time of 0 is, in seconds since 1970, for paths whose times are dates. Until
 * then, or with NaN, it is the earliest that they have. It holds from the next call above. */
TRL_API void trl_scene_set_mover_epoch(trl_scene *scene, double date);

/* Its "time", in seconds since 1970; NaN if it has none. */
TRL_API double trl_scene_date(const trl_scene *scene);

/* trl_sky_at, for the scene's body and "location". */
TRL_API trl_status trl_scene_sky_at(const trl_scene *scene, double date, trl_frame *frame,
                                    trl_error *error);

/* Moves and turns a camera whose lens is set, to the scene's "camera" or else to a good view. It
 * must not overlap a change to the world. */
TRL_API trl_status trl_scene_place_camera(const trl_scene *scene, trl_camera *camera,
                                          trl_error *error);

/* The same for any lens; NULL is a pinhole. A panorama is level, and an orthographic camera is
 * placed as by trl_scene_place_overhead, with the width that its `fx` gives. */
TRL_API trl_status trl_scene_place_camera_with_lens(const trl_scene *scene, const trl_lens *lens,
                                                    trl_camera *camera, trl_error *error);

#define TRL_MIN_OVERHEAD_WIDTH 0.001 /* metres */
#define TRL_MAX_OVERHEAD_WIDTH 1e9

/* For an orthographic lens, sets the pose and intrinsics of a camera that has its size: straight
 * down on `at`, with north up and square pixels. It is above all ground and props in its picture,
 * and at least 1.2 times the longer side up. `width` is in metres of a map of the body, so on a
 * globe, high ground is seen slightly wider than that. It must not overlap a change to the world.
 */
TRL_API trl_status trl_scene_place_overhead(const trl_scene *scene, const double at[2],
                                            double width, trl_camera *camera, trl_error *error);

/* Says what was understood of the raster, model, scene file or preset that the desc names. `line`
 * runs on the calling thread, and its text, which has no newline, lasts for that call. A preset,
 * or several files, come out as a scene file; the rest is for people to read, and its wording may
 * change. The desc must have no `text` and no sources. */
TRL_API trl_status trl_describe(const trl_scene_desc *desc,
                                void (*line)(void *user, const char *text), void *user,
                                trl_error *error);

/* Tables: CSV and its kin, of any length, read a row at a time. */

typedef struct trl_table trl_table;

typedef enum trl_table_kind {
    TRL_TABLE_POINTS,    /* at */
    TRL_TABLE_RAYS,      /* at, alt, heading, pitch; or, if its header says so, as the last kind */
    TRL_TABLE_INSTANCES, /* at; perhaps alt or above, heading, pitch, roll, scale */
    TRL_TABLE_PATH, /* at, alt or above, heading, pitch and perhaps roll; or position and rotation.
                      Perhaps time and sun */
    TRL_TABLE_CARTESIAN_RAYS, /* position, direction */
    TRL_TABLE_TRACK,          /* of a mover: as a path, but it needs only `at`, and has no sun */
    TRL_TABLE_DIRECTIONS      /* of a lidar: heading and pitch, also named azimuth and elevation */
} trl_table_kind;

typedef struct trl_table_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file; /* NULL: standard input */
    trl_table_kind kind;
    const trl_body *body; /* on flat ground a place is x and y; on a globe, or with NULL, lat and
                             lon */
} trl_table_desc;

/* Whatever the table does not give is NaN. An instance's `above` is over the solid ground, under
 * the sea too. Dates, and counts since 1970, become seconds from the first row. */
typedef struct trl_row {
    size_t line;                     /* in the file, from 1 */
    double at[2];                    /* a place */
    double alt, above;               /* over the body; over the ground or the sea */
    double heading, pitch, roll;     /* as trl_camera_place takes them */
    double scale, time;              /* a factor; seconds */
    double position[3], rotation[4]; /* as in trl_camera */
    double sun[3];                   /* toward it, in world axes */
    double direction[3];             /* of a ray, in world axes; any length but 0 */
} trl_row;

/* Reads as far as the header, so on a pipe it may block. */
TRL_API trl_status trl_table_open(const trl_table_desc *desc, trl_table **table, trl_error *error);

/* Sets *row to NULL at the end, and on failure. A row lasts until the next call on the table. */
TRL_API trl_status trl_table_next(trl_table *table, const trl_row **row, trl_error *error);

/* False if the next row has yet to arrive down a pipe, so that a caller can answer what it has. */
TRL_API bool trl_table_ready(const trl_table *table);

/* Standard input is left open. */
TRL_API void trl_table_close(trl_table *table);

/* Camera paths: a table of the kind TRL_TABLE_PATH, or a GPX or KML track, as frames. */

typedef struct trl_path trl_path;

typedef struct trl_path_desc {
    size_t struct_size;
    const trl_host *host;
    const char *file; /* NULL: standard input */
    /* A table with times is sampled smoothly at this many frames a second; 0: 30. In any other,
     * each row is a frame. */
    double fps;
    /* Reads only the rows that have arrived, and at least one; trl_path_read takes more. */
    bool live;

    /* For a GPX or KML file, whose track the camera chases. With none of the last three, it keeps
     * its own times if they span at most two minutes, and otherwise lasts 30 seconds. */
    const double *chase; /* metres behind it, and above it; NULL: farther back at higher speed */
    double speed;        /* metres a second; or 0 */
    double duration;     /* seconds; or 0 */
    bool real_time;      /* it keeps its own times */
} trl_path_desc;

/* Reads the whole table, unless it is live. The world must outlive the path. */
TRL_API trl_status trl_path_open(const trl_world *world, const trl_path_desc *desc, trl_path **path,
                                 trl_error *error);

/* At least 1. Of a live path, those that its rows so far give. */
TRL_API size_t trl_path_frames(const trl_path *path);

/* Takes the rows that have arrived, until it is well past frame `index`. With `wait`, it returns
 * only when there is such a frame or the table has ended. A frame between two timed rows bends
 * toward the row after them only if that has been read. */
TRL_API trl_status trl_path_read(trl_path *path, size_t index, bool wait, trl_error *error);
TRL_API bool trl_path_ended(const trl_path *path);

/* A frame's time in seconds. Rows with no times are 1 / fps apart, from 0. */
TRL_API double trl_path_time(const trl_path *path, size_t index);

/* Whether its rows have times of their own. */
TRL_API bool trl_path_timed(const trl_path *path);

/* The date at a time, in seconds since 1970; NaN unless its times are dates. Along a track that is
 * flown at another pace, it is when the track was at that place. To keep a scene's movers in step,
 * give trl_scene_set_mover_epoch this date less the time, before they are placed. */
TRL_API double trl_path_date(const trl_path *path, double time);

/* Sets the position and rotation of frame->camera, and frame->sun if the path has one. `index`
 * counts from 0. `time` gets seconds, or 0 if the table has none, and may be NULL. It must not
 * overlap a change to the world. */
TRL_API trl_status trl_path_frame(const trl_path *path, size_t index, trl_frame *frame,
                                  double *time, trl_error *error);

/* The same for any time, as trl_path_time gives it. Past either end, the motion there goes on. */
TRL_API trl_status trl_path_at(const trl_path *path, double time, trl_frame *frame,
                               trl_error *error);

TRL_API void trl_path_close(trl_path *path);

/* Writing */

/* JPEG if the name ends in .jpg or .jpeg, else PNG. Alpha is left out. */
TRL_API trl_status trl_write_image(const char *file, const trl_image *image, trl_error *error);

/* A PNG of a sensor's levels, as trl_picture has them. One of more than 8 bits has 16, with the
 * levels as they are and not scaled up. */
TRL_API trl_status trl_write_levels(const char *file, uint32_t width, uint32_t height,
                                    uint32_t channels, uint32_t bits, const uint16_t *levels,
                                    trl_error *error);

/* TIFFs. `values` has `bands` of them for each pixel in turn, in rows from the top. */
TRL_API trl_status trl_write_floats(const char *file, uint32_t width, uint32_t height,
                                    uint32_t bands, const float *values, trl_error *error);
TRL_API trl_status trl_write_words(const char *file, uint32_t width, uint32_t height,
                                   uint32_t bands, const uint32_t *values, trl_error *error);

typedef enum trl_value_type {
    TRL_VALUE_FLOAT32,
    TRL_VALUE_UINT32,
    TRL_VALUE_UINT16
} trl_value_type;

typedef struct trl_tiff_desc {
    size_t struct_size;
    const char *file;
    uint32_t width, height, bands;
    trl_value_type type;
    const void *values; /* as above */

    /* Both, or neither. The camera is orthographic, of this size, straight down and north up. */
    const trl_scene *scene;
    const trl_camera *camera;
} trl_tiff_desc;

/* Any TIFF. With a scene and a camera it is a GeoTIFF, with the camera's height as the metadata
 * CAMERA_HEIGHT, and the call must not overlap a change to the world. On a globe that is in an
 * orthographic projection of the scene's body, which is exact for ground as high as that below the
 * camera. On flat ground it is in the rasters' system, if they have one. */
TRL_API trl_status trl_write_tiff(const trl_tiff_desc *desc, trl_error *error);

/* Any bytes, whole or not at all. */
TRL_API trl_status trl_write_file(const char *file, const void *bytes, size_t size,
                                  trl_error *error);

typedef struct trl_export_desc {
    size_t struct_size;
    const char *file; /* .glb or .obj: a mesh with X east, Y up and Z south; .tif: heights */
    double at[2], within, spacing; /* as trl_world_collider takes them */
} trl_export_desc;

/* Writes the ground around a place. A mesh has normals and colours, and the buildings. The file
 * records its origin, and how far its mesh can lie from the true ground, which `bound` also gets
 * unless it is NULL. */
TRL_API trl_status trl_export_ground(const trl_scene *scene, const trl_export_desc *desc,
                                     double *bound, trl_error *error);

TRL_END_DECLS
#endif

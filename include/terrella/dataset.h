/* The files of data sets (pkg-config name terrella-io): sensors and rigs to read, and boxes,
 * poses and point clouds to write. The rules at the top of io.h hold here too. */
#ifndef TERRELLA_DATASET_H
#define TERRELLA_DATASET_H

#include <terrella/io.h>

TRL_BEGIN_DECLS

/* Rigs: the one or more cameras of a sensor file. */

#define TRL_MAX_RIG_CAMERAS 64
#define TRL_MAX_CAMERA_NAME 63 /* bytes */

typedef struct trl_rig trl_rig;

typedef struct trl_rig_desc {
    size_t struct_size;
    const char *file;
    const char *text; /* in place of the file's; `file` then only names it, and may be NULL */
    const trl_host *host;
} trl_rig_desc;

typedef struct trl_rig_camera {
    const char *name;         /* letters, digits, - and _; empty if the file is of one camera */
    const trl_sensor *sensor; /* NULL if the file has none of a sensor's keys for it */
    bool has_size, has_focal_length, has_lens; /* what the file says of it */
} trl_rig_camera;

TRL_API trl_status trl_rig_open(const trl_rig_desc *desc, trl_rig **rig, trl_error *error);
TRL_API void trl_rig_close(trl_rig *rig);

/* At least 1. */
TRL_API size_t trl_rig_count(const trl_rig *rig);

/* It lasts as long as the rig. NULL past the last. */
TRL_API const trl_rig_camera *trl_rig_camera_at(const trl_rig *rig, size_t index);

/* Turns the camera and lens of a frame, whose pose is the rig's, into those of one of its cameras.
 * What the file does not say is kept from the frame, and another size has the same vertical angle.
 * Fails as trl_lens_check does. */
TRL_API trl_status trl_rig_place(const trl_rig *rig, size_t index, trl_frame *frame,
                                 trl_error *error);

/* Boxes: a COCO data set, with a box and a mask for each instance that a picture shows, in layers
 * that have a class. A category's id is the class's number. */

typedef struct trl_boxes trl_boxes;

typedef struct trl_boxes_image {
    size_t struct_size;
    uint32_t id;
    const char *name; /* of its file */
    uint32_t width, height;
    const uint32_t *ids; /* as in trl_picture */
} trl_boxes_image;

/* The world must outlive them. `host` may be NULL. */
TRL_API trl_status trl_boxes_create(const trl_world *world, const trl_host *host, trl_boxes **boxes,
                                    trl_error *error);
TRL_API void trl_boxes_destroy(trl_boxes *boxes);

/* Adds all of a picture's instances or none, by the classes that their layers have now. */
TRL_API trl_status trl_boxes_add(trl_boxes *boxes, const trl_boxes_image *image, trl_error *error);

/* The JSON of all so far, in ASCII. It lasts until the next call on them. */
TRL_API trl_status trl_boxes_text(trl_boxes *boxes, const char **text, size_t *size,
                                  trl_error *error);

/* Poses: cameras in the world's coordinates, for other programs. */

typedef struct trl_poses trl_poses;

typedef struct trl_pose_image {
    size_t struct_size;
    trl_camera camera;
    trl_lens lens;
    double time;      /* seconds; only TUM has it */
    const char *name; /* of its file; only COLMAP has it, and takes no spaces in it */
} trl_pose_image;

/* A `file` that ends in .tum or .txt is a TUM trajectory. Any other is a folder, which is made if
 * it is absent, for a COLMAP text model. `host` may be NULL. */
TRL_API trl_status trl_poses_open(const char *file, const trl_host *host, trl_poses **poses,
                                  trl_error *error);

/* COLMAP has no panorama and no orthographic lens. */
TRL_API trl_status trl_poses_add(trl_poses *poses, const trl_pose_image *image, trl_error *error);

/* Frees them. The files appear now if `keep` is set, and otherwise never. */
TRL_API trl_status trl_poses_close(trl_poses *poses, bool keep, trl_error *error);

/* Point clouds: the returns of a lidar's sweeps, in the world's coordinates. */

typedef struct trl_point_cloud trl_point_cloud;

/* The file's name ends in .ply, .las or .csv. The first two cannot go down a pipe, and the last is
 * also what any name with no ending gets. The scene must outlive the cloud. */
TRL_API trl_status trl_point_cloud_open(const trl_scene *scene, const char *file,
                                        trl_point_cloud **cloud, trl_error *error);

/* Passes over points with no return. `time` is that of the sweep's start, in seconds. LAS holds
 * millimetres within 2,000 km of its first point. */
TRL_API trl_status trl_point_cloud_add(trl_point_cloud *cloud, size_t count,
                                       const trl_lidar_point *points, double time,
                                       trl_error *error);

/* As trl_poses_close. */
TRL_API trl_status trl_point_cloud_close(trl_point_cloud *cloud, bool keep, trl_error *error);

TRL_END_DECLS
#endif

/* Cameras as a TUM trajectory, or as a COLMAP text model with no points. */
#include "base/map.h"
#include "base/maths.h"
#include "base/system.h"
#include "io/common/paths.h"
#include "io/common/text.h"

#include <terrella/dataset.h>

#include <string.h>

#define TUM_ENDINGS ".tum .txt"
#define CAMERA_LINE_SIZE 512

typedef struct pose_file {
    const char *name; /* within the folder; NULL for the path itself */
    const char *heading;
} pose_file;

enum { IMAGES, CAMERAS, POINTS, MOST_FILES };
static const pose_file tum_file = {NULL, "# timestamp tx ty tz qx qy qz qw\n"};
static const pose_file colmap_files[MOST_FILES] = {
    [IMAGES] = {"images.txt", "# IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, and no points\n"},
    [CAMERAS] = {"cameras.txt", "# CAMERA_ID MODEL WIDTH HEIGHT PARAMS[]\n"},
    [POINTS] = {"points3D.txt", "# There are no points.\n"},
};

struct trl_poses {
    trl_host host;
    bool is_tum;
    size_t open_count;
    whole_file files[MOST_FILES];
    char names[MOST_FILES][PATH_SIZE];
    size_t image_count;
    map cameras; /* from the hash of a camera's line to its id */
};

static void unit_quaternion(const trl_camera *camera, double q[4]) {
    const double *given = camera->rotation;
    double size = hypot(given[0], length(vector_of(given + 1)));
    for (int k = 0; k < 4; k++)
        q[k] = given[k] / size;
}

static void write_tum(trl_poses *poses, const trl_pose_image *image) {
    const double *p = image->camera.position;
    double q[4];
    unit_quaternion(&image->camera, q);
    fprintf(poses->files[IMAGES].stream, "%.6f %.6f %.6f %.6f %.12f %.12f %.12f %.12f\n",
            image->time, p[0], p[1], p[2], q[1], q[2], q[3], q[0]);
}

/* All of a line of cameras.txt but its id. COLMAP's first pixel has its centre at (0.5, 0.5). */
static void describe_camera(const trl_pose_image *image, char line[CAMERA_LINE_SIZE]) {
    const trl_camera *c = &image->camera;
    const double *k = image->lens.coefficients;
    const char *model = "PINHOLE";
    int count = 0;
    if (image->lens.kind != TRL_LENS_PINHOLE) {
        bool is_full = k[4] != 0 || k[5] != 0 || k[6] != 0 || k[7] != 0;
        model = is_full ? "FULL_OPENCV" : "OPENCV";
        count = is_full ? 8 : 4;
    }
    if (image->lens.kind == TRL_LENS_FISHEYE)
        model = "OPENCV_FISHEYE";
    int size = snprintf(line, CAMERA_LINE_SIZE, "%s %u %u %.17g %.17g %.17g %.17g", model, c->width,
                        c->height, c->fx, c->fy, c->cx + 0.5, c->cy + 0.5);
    for (int index = 0; index < count; index++)
        size += snprintf(line + size, CAMERA_LINE_SIZE - (size_t)size, " %.17g", k[index]);
}

static trl_status find_camera(trl_poses *poses, const trl_pose_image *image, size_t *id,
                              trl_error *error) {
    char line[CAMERA_LINE_SIZE];
    describe_camera(image, line);
    uint64_t key = hash_text(0, line);
    size_t *known = map_get(&poses->cameras, key);
    if (!known) {
        known = NEW(&poses->host, size_t, 1);
        if (!known || !map_put(&poses->host, &poses->cameras, key, known)) {
            host_free(&poses->host, known);
            return FAIL_MEMORY(error);
        }
        *known = poses->cameras.count;
        fprintf(poses->files[CAMERAS].stream, "%zu %s\n", *known, line);
    }
    *id = *known;
    return TRL_OK;
}

/* COLMAP's pose takes the world to the camera. On a planet its translation is millions of metres,
 * so the rotation needs every digit. */
static trl_status write_colmap(trl_poses *poses, const trl_pose_image *image, trl_error *error) {
    if (image->lens.kind == TRL_LENS_PANORAMA || image->lens.kind == TRL_LENS_ORTHOGRAPHIC)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a COLMAP model has no panorama or orthographic lens; write a .tum file");
    if (!image->name || !*image->name || strpbrk(image->name, WHITE_SPACE))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a COLMAP model needs an image's name, with no spaces; this is \"%.200s\"",
                    image->name ? image->name : "");
    size_t camera;
    TRY(find_camera(poses, image, &camera, error));
    double q[4];
    unit_quaternion(&image->camera, q);
    basis axes = basis_of_quaternion(q);
    vector t = scaled(into_basis(&axes, vector_of(image->camera.position)), -1);
    poses->image_count++;
    fprintf(poses->files[IMAGES].stream, "%zu %.17g %.17g %.17g %.17g %.17g %.17g %.17g %zu %s\n\n",
            poses->image_count, q[0], -q[1], -q[2], -q[3], t.x, t.y, t.z, camera, image->name);
    return TRL_OK;
}

trl_status trl_poses_add(trl_poses *poses, const trl_pose_image *given, trl_error *error) {
    trl_pose_image image;
    TRY(DESC_READ(trl_pose_image, &image, given, error));
    TRY(trl_lens_check(&image.lens, &image.camera, error));
    if (!isfinite(image.time))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the time is not a number");
    plain_locale held = locale_enter();
    trl_status status = TRL_OK;
    if (poses->is_tum)
        write_tum(poses, &image);
    else
        status = write_colmap(poses, &image, error);
    locale_leave(held);
    return status;
}

static trl_status open_file(trl_poses *poses, const char *path, pose_file wanted,
                            trl_error *error) {
    char *name = poses->names[poses->open_count];
    int size = wanted.name ? snprintf(name, PATH_SIZE, "%s/%s", path, wanted.name)
                           : snprintf(name, PATH_SIZE, "%s", path);
    if (size >= PATH_SIZE)
        return FAIL(error, TRL_ERROR_FILE, "cannot write %.60s...: its name is too long", path);
    whole_file *file = &poses->files[poses->open_count];
    TRY(whole_file_open(file, name, WHOLE_FILE_OUTPUT, error));
    poses->open_count++;
    fputs(wanted.heading, file->stream);
    return TRL_OK;
}

static trl_status open_files(trl_poses *poses, const char *name, trl_error *error) {
    if (poses->is_tum)
        return open_file(poses, name, tum_file, error);
    folder_make(name);
    for (size_t k = 0; k < MOST_FILES; k++)
        TRY(open_file(poses, name, colmap_files[k], error));
    return TRL_OK;
}

trl_status trl_poses_open(const char *file, const trl_host *given, trl_poses **opened,
                          trl_error *error) {
    trl_host host;
    TRY(DESC_READ(trl_host, &host, given, error));
    if (!file || !*file)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the file's name is empty");
    trl_poses *poses = NEW(&host, trl_poses, 1);
    if (!poses)
        return FAIL_MEMORY(error);
    poses->host = host;
    poses->is_tum = has_ending(file, TUM_ENDINGS);
    trl_status status = open_files(poses, file, error);
    if (status == TRL_OK)
        *opened = poses;
    else
        trl_poses_close(poses, false, NULL);
    return status;
}

trl_status trl_poses_close(trl_poses *poses, bool keep, trl_error *error) {
    if (!poses)
        return TRL_OK;
    trl_status status = keep ? TRL_OK : TRL_ERROR_ARGUMENT;
    for (size_t k = 0; k < poses->open_count; k++)
        status = whole_file_close(&poses->files[k], status, error);
    trl_host host = poses->host;
    for (size_t k = 0; k < poses->cameras.capacity; k++)
        host_free(&host, poses->cameras.entries[k].value);
    map_free(&host, &poses->cameras);
    host_free(&host, poses);
    return keep ? status : TRL_OK;
}

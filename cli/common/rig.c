#include "common/rig.h"

#include "base/host.h"
#include "common/command.h"
#include "common/console.h"
#include "common/files.h"
#include "common/lens.h"
#include "common/setup.h"

#include <stdlib.h>

#define CAMERA_PLACEHOLDER "{camera}"

/* The camera's name takes the place of {camera}, or else follows a dash before the file's ending.
 */
static trl_status name_for_camera(const char *given, const char *camera, char name[PATH_SIZE],
                                  trl_error *error) {
    const char *cut = strstr(given, CAMERA_PLACEHOLDER);
    const char *rest = cut ? cut + strlen(CAMERA_PLACEHOLDER) : NULL;
    const char *dash = cut ? "" : "-";
    if (!cut) {
        cut = strrchr(path_last_part(given), '.');
        cut = cut ? cut : given + strlen(given);
        rest = cut;
    }
    int size = !*camera || is_device(given)
                   ? snprintf(name, PATH_SIZE, "%s", given)
                   : snprintf(name, PATH_SIZE, "%.*s%s%s%s", (int)(cut - given), given, dash,
                              camera, rest);
    if (size >= PATH_SIZE)
        return FAIL_USAGE(error, "the name %.60s... is too long", given);
    if (*camera && strstr(name, CAMERA_PLACEHOLDER))
        return FAIL_USAGE(error, "%s has " CAMERA_PLACEHOLDER " more than once", given);
    return TRL_OK;
}

static trl_status check_against_flags(const command_options *options, const trl_rig_camera *own,
                                      trl_error *error) {
    const given_flag clashes[] = {
        {"--size", own->has_size && is_given(options->size[0])},
        {"--fov", own->has_focal_length && is_given(options->fov)},
        {"--intrinsics", own->has_focal_length && is_given(options->intrinsics[0])},
        {"--panorama", own->has_focal_length && options->panorama},
        {"--ortho", (own->has_focal_length || own->has_size) && is_ortho(options)},
        {lens_flag(options), own->has_lens && lens_flag(options)},
    };
    const char *flag = first_given(clashes, COUNT_OF(clashes));
    if (flag)
        return FAIL_USAGE(error, "%s sets what %s does; leave out one of them", options->sensor,
                          flag);
    bool is_deep = own->sensor && own->sensor->bits > 8;
    if (is_deep && options->output && is_jpeg(options->output))
        return FAIL_USAGE(error, "%s has %u bits, and JPEG holds 8; write a .png", options->sensor,
                          own->sensor->bits);
    return TRL_OK;
}

/* A COLMAP model holds all the cameras, and a TUM file only one. */
static trl_status open_poses(camera_rig *rig, size_t camera, trl_error *error) {
    static const char *const tum_endings[] = {".tum", ".txt"};
    const char *given = rig->options->poses;
    mounted_camera *own = &rig->cameras[camera];
    bool is_shared = !has_one_of_endings(given, tum_endings, COUNT_OF(tum_endings)) &&
                     !strstr(given, CAMERA_PLACEHOLDER);
    if (is_shared && camera > 0)
        return TRL_OK;
    char name[PATH_SIZE];
    TRY(name_for_camera(given, is_shared ? "" : own->name, name, error));
    make_folder_of(name);
    return trl_poses_open(name, console_host(), &own->poses, error);
}

static trl_status mount_camera(camera_rig *rig, size_t camera, const output_names *names,
                               trl_error *error) {
    mounted_camera *own = &rig->cameras[camera];
    own->name = "";
    if (rig->file) {
        const trl_rig_camera *read = trl_rig_camera_at(rig->file, camera);
        own->name = read->name;
        own->sensor = read->sensor;
        TRY(check_against_flags(rig->options, read, error));
        /* A lens that makes no sense is refused before the scene is opened. */
        trl_frame frame = frame_from(rig->options);
        frame.camera.rotation[0] = 1;
        TRY(rig_place(rig, camera, &frame, error));
    }
    for (int kind = 0; kind < OUTPUT_COUNT; kind++) {
        if (!names->files[kind])
            continue;
        TRY(name_for_camera(names->files[kind], own->name, own->text[kind], error));
        own->names.files[kind] = own->text[kind];
    }
    return rig->options->poses ? open_poses(rig, camera, error) : TRL_OK;
}

trl_status rig_open(const command_options *options, output_names names, camera_rig *rig,
                    trl_error *error) {
    *rig = (camera_rig){.options = options};
    trl_rig_desc desc = {.struct_size = sizeof desc, .file = options->sensor};
    if (options->sensor)
        TRY(trl_rig_open(&desc, &rig->file, error));
    size_t count = rig->file ? trl_rig_count(rig->file) : 1;
    if (count > 1 && image_is_streamed(options))
        return FAIL_USAGE(error, "-o %s takes one camera, and %s has %zu", options->output,
                          options->sensor, count);
    rig->cameras = calloc(count, sizeof *rig->cameras);
    if (!rig->cameras)
        return FAIL_MEMORY(error);
    rig->count = count;
    for (size_t camera = 0; camera < count; camera++)
        TRY(mount_camera(rig, camera, &names, error));
    return TRL_OK;
}

trl_status rig_close(camera_rig *rig, trl_status status, trl_error *error) {
    for (size_t camera = 0; camera < rig->count; camera++) {
        trl_status closed = trl_poses_close(rig->cameras[camera].poses, status == TRL_OK, error);
        status = status == TRL_OK ? closed : status;
    }
    free(rig->cameras);
    trl_rig_close(rig->file);
    return status;
}

trl_status rig_place(const camera_rig *rig, size_t camera, trl_frame *frame, trl_error *error) {
    return rig->file ? trl_rig_place(rig->file, camera, frame, error) : TRL_OK;
}

/* The length of the folder that all of the images are in. */
static size_t shared_folder_size(const char *pattern) {
    size_t size = strcspn(pattern, "%{");
    while (size > 0 && !is_path_separator(pattern[size - 1]))
        size--;
    return size;
}

void rig_describe(const camera_rig *rig, size_t camera, const trl_frame *frame, const char *image,
                  picture_origin *origin) {
    const char *name = rig->cameras[camera].name;
    origin->camera = frame->camera;
    origin->lens = frame->lens;
    origin->camera_name = name;
    if (image && !image_is_streamed(rig->options))
        snprintf(origin->image_name, PATH_SIZE, "%s",
                 image + shared_folder_size(rig->options->output));
    else
        snprintf(origin->image_name, PATH_SIZE, "%05zu%s%s.png", origin->frame, *name ? "-" : "",
                 name);
}

trl_status rig_add_pose(const camera_rig *rig, size_t camera, const picture_origin *origin,
                        trl_error *error) {
    trl_poses *own = rig->cameras[camera].poses;
    trl_poses *poses = own ? own : rig->cameras[0].poses;
    trl_pose_image image = {sizeof image, origin->camera, origin->lens, origin->time,
                            origin->image_name};
    return poses ? trl_poses_add(poses, &image, error) : TRL_OK;
}

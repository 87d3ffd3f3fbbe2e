#include "io/datasets/rig_camera.h"

#include "base/rotation.h"
#include "base/sensor_check.h"

#include <string.h>

#define MIN_FOV 0.001 /* degrees */
#define MAX_PINHOLE_FOV 175
#define MAX_FISHEYE_FOV 360
#define DEFAULT_FISHEYE_FOV 180
#define DEFAULT_FOV 45
#define MAX_OFFSET 1e9 /* metres */

/* The values of the keys that are not stored as they are read. */
typedef struct camera_keys {
    double size[2];
    json_t *intrinsics, *distortion, *fisheye, *offset, *turn, *kernel;
    bool panorama;
    uint32_t seed;
} camera_keys;

/* `counts` has a bit for each length that the list may have. An absent list is no error. */
static trl_status read_list(json_t *list, const char *key, unsigned counts, const char *form,
                            double *numbers, trl_error *error) {
    size_t count = json_array_size(list);
    if (list && (count > 8 || !(counts >> count & 1)))
        return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" has %zu numbers; it must be [%s]", key, count,
                    form);
    return read_number_list(list, key, numbers, error);
}

static trl_status read_size(const camera_keys *keys, rig_camera *c, trl_error *error) {
    c->shown.has_size = !isnan(keys->size[0]);
    for (int axis = 0; axis < 2 && c->shown.has_size; axis++) {
        c->size[axis] = (uint32_t)clamp(keys->size[axis], 1, TRL_MAX_IMAGE_SIDE);
        if (c->size[axis] != keys->size[axis])
            return FAIL(error, TRL_ERROR_FORMAT,
                        "\"size\" must be a width and a height, in whole pixels from 1 to %d",
                        TRL_MAX_IMAGE_SIDE);
    }
    return TRL_OK;
}

static trl_status read_lens(const camera_keys *keys, rig_camera *c, trl_error *error) {
    if (!!keys->distortion + !!keys->fisheye + keys->panorama > 1)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "give only one of \"distortion\", \"fisheye\" and \"panorama\"");
    TRY(read_list(keys->distortion, "distortion", 1 << 4 | 1 << 5 | 1 << 8,
                  "k1, k2, p1, p2, and perhaps k3, or k3 to k6", c->lens.coefficients, error));
    TRY(read_list(keys->fisheye, "fisheye", 1 << 4, "k1, k2, k3, k4", c->lens.coefficients, error));
    if (keys->distortion)
        c->lens.kind = TRL_LENS_DISTORTED;
    if (keys->fisheye)
        c->lens.kind = TRL_LENS_FISHEYE;
    if (keys->panorama)
        c->lens.kind = TRL_LENS_PANORAMA;
    c->shown.has_lens = c->lens.kind != TRL_LENS_PINHOLE;
    return TRL_OK;
}

static trl_status read_focal_length(const camera_keys *keys, rig_camera *c, trl_error *error) {
    TRY(read_list(keys->intrinsics, "intrinsics", 1 << 4, "fx, fy, cx, cy", c->intrinsics, error));
    int given = !isnan(c->fov) + !!keys->intrinsics + keys->panorama;
    if (given > 1)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "give only one of \"fov\", \"intrinsics\" and \"panorama\"");
    int widest = keys->fisheye ? MAX_FISHEYE_FOV : MAX_PINHOLE_FOV;
    if (c->fov < MIN_FOV || c->fov > widest)
        return FAIL(error, TRL_ERROR_FORMAT, "\"fov\" is %g; it must be from %g to %d degrees",
                    c->fov, MIN_FOV, widest);
    if (c->intrinsics[0] <= 0 || c->intrinsics[1] <= 0)
        return FAIL(error, TRL_ERROR_FORMAT, "fx and fy of \"intrinsics\" must be above 0");
    c->shown.has_focal_length = given > 0;
    return TRL_OK;
}

static trl_status read_mount(const camera_keys *keys, rig_camera *c, trl_error *error) {
    double offset[3] = {0};
    double turn[3] = {0};
    TRY(read_list(keys->offset, "offset", 1 << 3, "right, down, ahead", offset, error));
    TRY(read_list(keys->turn, "turn", 1 << 2 | 1 << 3, "right, up, and perhaps roll", turn, error));
    c->offset = vector_of(offset);
    if (length(c->offset) > MAX_OFFSET)
        return FAIL(error, TRL_ERROR_LIMIT, "\"offset\" is over the limit of %g m", MAX_OFFSET);
    basis yaw = basis_of_turn((vector){0, remainder(turn[0], 360) * DEGREE, 0});
    basis pitch = basis_of_turn((vector){remainder(turn[1], 360) * DEGREE, 0, 0});
    basis roll = basis_of_turn((vector){0, 0, remainder(turn[2], 360) * DEGREE});
    basis aimed = basis_within(&yaw, &pitch);
    c->axes = basis_within(&aimed, &roll);
    c->is_turned = keys->turn != NULL;
    return TRL_OK;
}

static trl_status read_kernel(const trl_host *host, json_t *rows, trl_sensor *sensor,
                              trl_error *error) {
    size_t side = json_array_size(rows);
    TRY(check_length("kernel", side, TRL_MAX_KERNEL_SIDE, error));
    double *weights = NEW(host, double, side *side + 1);
    if (!weights)
        return FAIL_MEMORY(error);
    sensor->kernel = weights;
    sensor->kernel_side = (uint32_t)side;
    for (size_t k = 0; k < side; k++) {
        json_t *row = json_array_get(rows, k);
        if (json_array_size(row) != side)
            return FAIL(error, TRL_ERROR_FORMAT,
                        "\"kernel\" must be a square: a list of %zu rows, each of %zu numbers",
                        side, side);
        TRY(read_number_list(row, "kernel", weights + k * side, error));
    }
    return TRL_OK;
}

static bool has_any(const json_t *object, const field *fields, size_t count) {
    for (size_t k = 0; k < count; k++) {
        const json_t *value = json_object_get(object, fields[k].key);
        if (value && !json_is_null(value))
            return true;
    }
    return false;
}

trl_status rig_camera_read(const trl_host *host, json_t *object, rig_camera *c, trl_error *error) {
    camera_keys keys = {.size = {NAN, NAN}};
    trl_sensor *sensor = &c->sensor;
    sensor->struct_size = sizeof *sensor;
    c->fov = NAN;
    c->intrinsics[0] = NAN;
    c->intrinsics[1] = NAN;
    json_t *read_already;
    const size_t sensor_fields = 12; /* they come first */
    const field fields[] = {
        OPTIONAL("exposure_time", NUMBER, &sensor->exposure_time),
        OPTIONAL("readout_time", NUMBER, &sensor->readout_time),
        OPTIONAL("moments", WHOLE, &sensor->moments),
        OPTIONAL("blur", NUMBER, &sensor->blur),
        OPTIONAL("kernel", LIST, &keys.kernel),
        OPTIONAL("vignetting", NUMBER, &sensor->vignetting),
        OPTIONAL("grey", FLAG, &sensor->grey),
        OPTIONAL("full_well", NUMBER, &sensor->full_well),
        OPTIONAL("read_noise", NUMBER, &sensor->read_noise),
        OPTIONAL("seed", WHOLE, &keys.seed),
        OPTIONAL("linear", FLAG, &sensor->linear),
        OPTIONAL("bits", WHOLE, &sensor->bits),
        OPTIONAL("size", PAIR, keys.size),
        OPTIONAL("fov", NUMBER, &c->fov),
        OPTIONAL("intrinsics", LIST, &keys.intrinsics),
        OPTIONAL("distortion", LIST, &keys.distortion),
        OPTIONAL("fisheye", LIST, &keys.fisheye),
        OPTIONAL("panorama", FLAG, &keys.panorama),
        OPTIONAL("offset", LIST, &keys.offset),
        OPTIONAL("turn", LIST, &keys.turn),
        OPTIONAL("version", ANY, &read_already),
        OPTIONAL("cameras", ANY, &read_already),
    };
    TRY(read_fields(object, fields, COUNT_OF(fields), error));
    TRY(read_size(&keys, c, error));
    TRY(read_lens(&keys, c, error));
    TRY(read_focal_length(&keys, c, error));
    TRY(read_mount(&keys, c, error));
    if (keys.kernel)
        TRY(read_kernel(host, keys.kernel, sensor, error));
    /* The cameras of a rig have noise of their own, though they share a seed. */
    sensor->seed = hash_text(keys.seed, c->name);
    c->shown.name = c->name;
    c->shown.sensor = has_any(object, fields, sensor_fields) ? sensor : NULL;
    return sensor_check(sensor, error);
}

static void resize(trl_camera *camera, const uint32_t size[2]) {
    double scale = (double)size[1] / camera->height;
    camera->fx *= scale;
    camera->fy *= scale;
    camera->cx = (size[0] - 1.0) / 2 + (camera->cx - (camera->width - 1.0) / 2) * scale;
    camera->cy = (size[1] - 1.0) / 2 + (camera->cy - (camera->height - 1.0) / 2) * scale;
    camera->width = size[0];
    camera->height = size[1];
}

/* How a lens's focal length turns into an angle. */
static trl_lens_kind family_of(trl_lens_kind kind) {
    return kind == TRL_LENS_DISTORTED ? TRL_LENS_PINHOLE : kind;
}

static void set_lens(const rig_camera *c, trl_frame *frame) {
    trl_camera *camera = &frame->camera;
    double fov = c->fov;
    if (c->shown.has_lens) {
        if (isnan(fov) && family_of(c->lens.kind) != family_of(frame->lens.kind))
            fov = c->lens.kind == TRL_LENS_FISHEYE ? DEFAULT_FISHEYE_FOV : DEFAULT_FOV;
        frame->lens = c->lens;
    }
    if (c->shown.has_size)
        resize(camera, c->size);
    if (frame->lens.kind == TRL_LENS_PANORAMA) {
        trl_camera_panorama(camera, camera->width, camera->height);
    } else if (!isnan(c->intrinsics[0])) {
        camera->fx = c->intrinsics[0];
        camera->fy = c->intrinsics[1];
        camera->cx = c->intrinsics[2];
        camera->cy = c->intrinsics[3];
    } else if (!isnan(fov)) {
        trl_camera_lens(camera, camera->width, camera->height, fov);
        if (frame->lens.kind == TRL_LENS_FISHEYE) {
            camera->fy = camera->height / (fov * DEGREE);
            camera->fx = camera->fy;
        }
    }
}

trl_status rig_camera_place(const rig_camera *c, trl_frame *frame, trl_error *error) {
    trl_camera *camera = &frame->camera;
    TRY(trl_lens_check(NULL, camera, error));
    basis rig = basis_of_quaternion(camera->rotation);
    vector_store(add(vector_of(camera->position), from_basis(&rig, c->offset)), camera->position);
    basis axes = basis_within(&rig, &c->axes);
    if (c->is_turned)
        quaternion_of_basis(&axes, camera->rotation);
    set_lens(c, frame);
    return trl_lens_check(&frame->lens, camera, error);
}

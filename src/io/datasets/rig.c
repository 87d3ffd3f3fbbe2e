/* A sensor file: the keys of one camera, or "cameras" by name with the keys that they share. */
#include "io/common/context.h"
#include "io/common/json_text.h"
#include "io/common/text.h"
#include "io/datasets/rig_camera.h"

#include <string.h>

#define SENSOR_VERSION 1
#define MAX_SENSOR_FILE (16 * MEBIBYTE)
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_" DIGITS

struct trl_rig {
    trl_host host;
    char name[PATH_SIZE];
    size_t count;
    rig_camera cameras[TRL_MAX_RIG_CAMERAS];
};

/* A camera's own key replaces a shared one that says the same thing in another way. */
static void drop_rivals(json_t *shared, const json_t *own) {
    static const char *const rivals[][2] = {{"fov", "intrinsics"},      {"fov", "panorama"},
                                            {"intrinsics", "panorama"}, {"distortion", "fisheye"},
                                            {"distortion", "panorama"}, {"fisheye", "panorama"},
                                            {"blur", "kernel"}};
    for (size_t k = 0; k < COUNT_OF(rivals); k++) {
        for (int side = 0; side < 2; side++) {
            const json_t *value = json_object_get(own, rivals[k][side]);
            if (value && !json_is_false(value) && !json_is_null(value))
                json_object_del(shared, rivals[k][1 - side]);
        }
    }
}

static trl_status read_named(trl_rig *rig, json_t *root, const char *name, json_t *own,
                             trl_error *error) {
    size_t size = strspn(name, NAME_CHARACTERS);
    if (!size || name[size] || size > TRL_MAX_CAMERA_NAME)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "a camera's name goes into the names of files, so it must be 1 to %d letters, "
                    "digits, - and _",
                    TRL_MAX_CAMERA_NAME);
    if (!json_is_object(own) || json_object_get(own, "cameras"))
        return FAIL(error, TRL_ERROR_FORMAT, "it must be an object with the keys of one camera");
    rig_camera *camera = &rig->cameras[rig->count];
    rig->count++;
    memcpy(camera->name, name, size + 1);
    json_t *keys = json_copy(root);
    drop_rivals(keys, own);
    trl_status status = json_object_update(keys, own) == 0
                            ? rig_camera_read(&rig->host, keys, camera, error)
                            : FAIL_MEMORY(error);
    json_decref(keys);
    return status;
}

static trl_status read_cameras(trl_rig *rig, json_t *root, trl_error *error) {
    uint32_t version = SENSOR_VERSION;
    TRY(read_field(json_object_get(root, "version"), OPTIONAL("version", WHOLE, &version), error));
    if (version != SENSOR_VERSION)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "it is a sensor of version %u; this Terrella reads version %d", version,
                    SENSOR_VERSION);
    json_t *cameras = json_object_get(root, "cameras");
    if (!cameras) {
        rig->count = 1;
        return rig_camera_read(&rig->host, root, &rig->cameras[0], error);
    }
    if (!json_object_size(cameras))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"cameras\" must name at least one, as {\"left\": {...}, \"right\": {...}}");
    TRY(check_length("cameras", json_object_size(cameras), TRL_MAX_RIG_CAMERAS, error));
    const char *name;
    json_t *own;
    json_object_foreach(cameras, name, own) {
        trl_status status = read_named(rig, root, name, own, error);
        if (status != TRL_OK) {
            error_prefix(error, "camera \"%.80s\"", name);
            return status;
        }
    }
    return TRL_OK;
}

static trl_status read_rig(trl_rig *rig, const trl_rig_desc *desc, trl_error *error) {
    if (!desc->file && !desc->text)
        return FAIL(error, TRL_ERROR_ARGUMENT, "give a sensor's file or its text");
    TRY(path_copy(desc->file ? desc->file : "the sensor", rig->name, error));
    file_bytes contents;
    TRY(text_or_stream_read(&rig->host, desc->text, rig->name, MAX_SENSOR_FILE, &contents, error));
    json_t *root = NULL;
    trl_status status = json_parse_typed(&contents, &root, error);
    if (status == TRL_OK)
        status = read_cameras(rig, root, error);
    json_decref(root);
    host_free(&rig->host, contents.bytes);
    return under_name(status, rig->name, error);
}

trl_status trl_rig_open(const trl_rig_desc *given, trl_rig **opened, trl_error *error) {
    trl_rig_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_rig_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));
    trl_rig *rig = NEW(&host, trl_rig, 1);
    if (!rig)
        return FAIL_MEMORY(error);
    rig->host = host;
    trl_status status = read_rig(rig, &desc, error);
    if (status == TRL_OK)
        *opened = rig;
    else
        trl_rig_close(rig);
    return status;
}

void trl_rig_close(trl_rig *rig) {
    if (!rig)
        return;
    trl_host host = rig->host;
    for (size_t k = 0; k < rig->count; k++)
        host_free(&host, rig->cameras[k].sensor.kernel);
    host_free(&host, rig);
}

size_t trl_rig_count(const trl_rig *rig) {
    return rig->count;
}

const trl_rig_camera *trl_rig_camera_at(const trl_rig *rig, size_t index) {
    return index < rig->count ? &rig->cameras[index].shown : NULL;
}

trl_status trl_rig_place(const trl_rig *rig, size_t index, trl_frame *frame, trl_error *error) {
    if (index >= rig->count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "%s has no camera %zu", rig->name, index);
    const rig_camera *camera = &rig->cameras[index];
    trl_frame placed;
    TRY(DESC_READ(trl_frame, &placed, frame, error));
    trl_status status = rig_camera_place(camera, &placed, error);
    if (status == TRL_OK)
        desc_write(frame, &placed, sizeof placed);
    else if (*camera->name)
        error_prefix(error, "camera \"%s\"", camera->name);
    return under_name(status, rig->name, error);
}

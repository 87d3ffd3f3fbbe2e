/* One camera of a sensor file. */
#ifndef IO_DATASETS_RIG_CAMERA_H
#define IO_DATASETS_RIG_CAMERA_H

#include "base/maths.h"
#include "io/common/json_fields.h"

#include <terrella/dataset.h>

typedef struct rig_camera {
    trl_rig_camera shown; /* points at the next two */
    char name[TRL_MAX_CAMERA_NAME + 1];
    trl_sensor sensor; /* it owns its kernel */

    uint32_t size[2];
    double fov, intrinsics[4]; /* each starts with NaN if it is absent */
    trl_lens lens;
    vector offset; /* in the rig's axes, which are a camera's */
    basis axes;    /* the same */
    bool is_turned;
} rig_camera;

/* From an object that has all of its keys. The camera starts zeroed but for its name, and may have
 * a kernel to free even if this fails. */
trl_status rig_camera_read(const trl_host *host, json_t *keys, rig_camera *camera,
                           trl_error *error);

/* As trl_rig_place. */
trl_status rig_camera_place(const rig_camera *camera, trl_frame *frame, trl_error *error);

#endif

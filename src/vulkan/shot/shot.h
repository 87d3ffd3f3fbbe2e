/* What every part is told of a frame: the request, the camera, the world and what was selected of
 * it. frame.c makes it, and everywhere else it is const. */
#ifndef VULKAN_SHOT_SHOT_H
#define VULKAN_SHOT_SHOT_H

#include "vulkan/shot/bindings.h"
#include "vulkan/shot/cascades.h"
#include "vulkan/shot/frame_types.h"

typedef struct shot {
    const trl_frame *frame;
    const trl_draw *draw;
    /* NULL on the renderer's own device. Otherwise a host gets the targets, and shares the shadow
     * maps. */
    const trl_recording *embedded;
    /* What draws: the observer if there is one, cut down to the frame's window. It points at the
     * next. */
    const trl_camera *camera;
    trl_camera window;
    trl_rectangle area;  /* where that lies in the whole picture; zeros if it is all of it */
    VkExtent2D enlarged; /* the size that its outputs are doubled to; or zeros */
    trl_camera previous; /* that motion is measured from */
    uint64_t moves_seen; /* props show as motion only the world's moves with higher numbers */
    vector eye;          /* the camera's world position */
    double altitude;
    vector up; /* at the eye */
    sky_lights sky;
    double exposure, light_scale; /* the one that is used, and the one that suits the light */
    double interval;              /* seconds since the frame that motion is measured from */
    appearance world;
    feature_set features; /* FEATURE_* */
    uint64_t number;      /* one more than the last frame's */

    drawing drawn;              /* empty until the view is updated */
    vector origin;              /* that the GPU's positions are relative to; see origin.h */
    double origin_depth;        /* along the optical axis */
    double far_depth;           /* with parallel rays, past all that is drawn */
    distance_range ground_seen; /* once the chunks in view are listed */
    cascade_set cascades;       /* only their side, until the chunks in view are listed */
    uint32_t cameras;           /* that are drawn in the same call, itself included */
    bool short_of_memory;       /* the frame did not fit, so parts keep only what it draws */
    uint32_t sample;            /* that is being recorded, from 0 */
} shot;

static inline uint64_t shot_pixels(const shot *s) {
    return (uint64_t)s->camera->width * s->camera->height;
}

static inline bool shot_is_enlarged(const shot *s) {
    return s->enlarged.width;
}

static inline VkExtent2D shot_delivered_size(const shot *s) {
    return shot_is_enlarged(s) ? s->enlarged : (VkExtent2D){s->camera->width, s->camera->height};
}

/* The size of the camera's pixels a metre away, or anywhere if its rays are parallel. */
static inline float camera_pixel_size(const trl_camera *camera) {
    return (float)(1 / greater(camera->fx, camera->fy));
}

/* These two are shifted for the shot's sample. The first has pixels' centres at halves. */
plane_point shot_principal_point(const shot *s, const trl_camera *camera);
gpu_view shot_view(const shot *s, const trl_camera *camera);

/* What draws, with all of its picture. */
static inline trl_camera shot_whole_camera(const shot *s) {
    return s->draw->observer ? *s->draw->observer : s->frame->camera;
}

/* Of a world position, above the body. */
double height_and_up(const trl_body *body, vector position, vector *up);

void shot_describe(const shot *s, gpu_shot *constants);

#endif

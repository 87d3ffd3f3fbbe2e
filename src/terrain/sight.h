/* What a camera can see, in the form that selection and culling test against. */
#ifndef TERRAIN_SIGHT_H
#define TERRAIN_SIGHT_H

#include "surface/body.h"

#include <terrella/view.h>

#define FRUSTUM_PLANES 4

typedef struct sight {
    trl_body body;
    vector eye, site;
    double altitude;
    basis axes;
    vector planes[FRUSTUM_PLANES]; /* through the eye, facing in */
    double focal;                  /* the larger one, over the pixel error */
    double least_cosine;           /* of the angle from the axis to a corner of the image */
    vector sun;
    bool shadows; /* what lies toward the sun matters too */
    bool settle;
    trl_cull cull;
    double sea_level; /* or -infinity */
} sight;

static inline double frame_pixel_error(const trl_frame *frame) {
    return frame->pixel_error != 0 ? frame->pixel_error : 1;
}

trl_status sight_init(sight *s, const trl_body *body, const trl_frame *frame,
                      const trl_camera *camera, trl_error *error);

#endif

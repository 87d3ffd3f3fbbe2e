/* Lenses other than the pinhole. A lens goes beside a trl_camera, and says what that camera's `fx`,
 * `fy`, `cx` and `cy` mean. Pixels and axes are as in space.h. */
#ifndef TERRELLA_LENS_H
#define TERRELLA_LENS_H

#include <terrella/space.h>

TRL_BEGIN_DECLS

typedef enum trl_lens_kind {
    TRL_LENS_PINHOLE,
    /* OpenCV's distortion. The coefficients are k1, k2, p1, p2, k3, k4, k5 and k6. */
    TRL_LENS_DISTORTED,
    /* OpenCV's fisheye, out to 180 degrees from the axis. The coefficients are k1 to k4. Depth is
     * the distance along the ray. */
    TRL_LENS_FISHEYE,
    /* Equirectangular. `fx` and `fy` are pixels a radian, to the right and down from the axis, and
     * depth is the distance along the ray. */
    TRL_LENS_PANORAMA,
    /* Parallel rays, which start on the plane through the camera's position. `fx` and `fy` are
     * pixels a metre. Props are drawn as from 1.2 times the picture's longer side. */
    TRL_LENS_ORTHOGRAPHIC
} trl_lens_kind;

/* Zeros are a pinhole. Coefficients that its kind does not use must be 0. */
typedef struct trl_lens {
    trl_lens_kind kind;
    uint32_t _pad;
    double coefficients[8];
    uint64_t _spare[8];
} trl_lens;

/* Sets the size, and the intrinsics with which a panorama covers 360 by 180 degrees. */
TRL_API void trl_camera_panorama(trl_camera *camera, uint32_t width, uint32_t height);

/* Whether a renderer would take the two. A polynomial may turn back on itself, and pixels past
 * that fold have no ray. It fails if a distorted picture loses more than its corners so, or a
 * fisheye folds inside the picture before 60 degrees from its axis. Here and below, a NULL lens is
 * a pinhole. */
TRL_API trl_status trl_lens_check(const trl_lens *lens, const trl_camera *camera, trl_error *error);

/* The world points that `count` pixels see at their depths, as a picture gives those. A pixel with
 * no ray gives NaN. */
TRL_API void trl_lens_unproject(const trl_lens *lens, const trl_camera *camera, size_t count,
                                const double (*pixels)[2], const double *depths,
                                double (*positions)[3]);

/* The inverse. A pixel may be outside the picture, and is NaN if the lens has none for the point.
 * `depths` may be NULL. */
TRL_API void trl_lens_project(const trl_lens *lens, const trl_camera *camera, size_t count,
                              const double (*positions)[3], double (*pixels)[2], double *depths);

TRL_END_DECLS
#endif

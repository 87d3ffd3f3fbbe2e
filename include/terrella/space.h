/* Bodies, places and cameras.
 *
 * A globe is right-handed, with +X at latitude 0, longitude 0 and +Z at the north pole. Flat ground
 * has X east, Y north and Z up. A place, `at`, is {latitude, longitude} on a globe and {x, y} on
 * flat ground. Heights run along the body's normal. */
#ifndef TERRELLA_SPACE_H
#define TERRELLA_SPACE_H

#include <terrella/base.h>

TRL_BEGIN_DECLS

#define TRL_EARTH_RADIUS 6371000.0
#define TRL_MOON_RADIUS 1737400.0
#define TRL_MARS_RADIUS 3396190.0
#define TRL_WGS84_RADIUS 6378137.0
#define TRL_WGS84_POLAR_RADIUS 6356752.314245179

#define TRL_NEAR_PLANE 0.02 /* metres; the renderer draws nothing nearer */

typedef struct trl_body {
    double radius;       /* 0: flat ground */
    double polar_radius; /* 0: a sphere. Otherwise an ellipsoid, with geodetic latitudes */
} trl_body;

/* A pinhole as OpenCV defines it: X right, Y down, Z ahead, and the centre of the top left pixel
 * at (0, 0). */
typedef struct trl_camera {
    double position[3];
    double rotation[4];    /* quaternion w, x, y, z, from camera to world */
    double fx, fy, cx, cy; /* pixels */
    uint32_t width, height;
} trl_camera;

/* The world position `height` above the body, not above its ground. */
TRL_API void trl_position_from_place(const trl_body *body, const double at[2], double height,
                                     double position[3]);

/* The inverse, which returns the height. Longitudes are from -180 to 180. */
TRL_API double trl_place_from_position(const trl_body *body, const double position[3],
                                       double at[2]);

/* The unit vector at `at` that points `heading` clockwise from north and `pitch` above level. */
TRL_API void trl_direction_from_angles(const trl_body *body, const double at[2], double heading,
                                       double pitch, double direction[3]);

/* Sets the position and rotation, `height` above the body. Roll is positive with the right side
 * down. */
TRL_API void trl_camera_place(trl_camera *camera, const trl_body *body, const double at[2],
                              double height, double heading, double pitch, double roll);

/* Turns a camera to look at a world position, with the body's vertical up in its picture. Straight
 * up or down, its right side is to the east. It stays as it is if it is at that position. */
TRL_API void trl_camera_look_at(trl_camera *camera, const trl_body *body, const double target[3]);

/* The heading, pitch and roll that trl_camera_place would take. The heading is from 0 to 360, and
 * straight up or down the roll is 0. */
TRL_API void trl_camera_angles(const trl_camera *camera, const trl_body *body, double angles[3]);

/* A Cartesian frame whose X is east, Y north and Z up at its origin. */
typedef struct trl_local_frame {
    double origin[3], axes[3][3]; /* in the world */
    double rotation[4];           /* quaternion w, x, y, z, from those axes to the world's */
} trl_local_frame;

TRL_API trl_local_frame trl_local_frame_at(const trl_body *body, const double at[2], double height);

/* For `count` positions, which may be converted in place. */
TRL_API void trl_local_frame_to_world(const trl_local_frame *frame, size_t count,
                                      const double (*local)[3], double (*world)[3]);
TRL_API void trl_local_frame_from_world(const trl_local_frame *frame, size_t count,
                                        const double (*world)[3], double (*local)[3]);

/* Sets the size, and centred intrinsics with square pixels. */
TRL_API void trl_camera_lens(trl_camera *camera, uint32_t width, uint32_t height,
                             double vertical_fov);

/* The world point seen at pixel (x, y), `depth` metres along the optical axis. */
TRL_API void trl_camera_unproject(const trl_camera *camera, double x, double y, double depth,
                                  double position[3]);

/* Makes a camera from an engine's matrices, each of 16 numbers in columns. `view` takes the world
 * to the eye's space. `projection` takes that to clip space, where X runs right and Y down, as in
 * Vulkan. It may be jittered or off centre. The clip depth is depth[0] + depth[1] / (metres along
 * the optical axis); `depth` may be NULL. Fails if they mirror or skew, or have no perspective. */
TRL_API trl_status trl_camera_from_matrices(trl_camera *camera, const double view[16],
                                            const double projection[16], uint32_t width,
                                            uint32_t height, double depth[2], trl_error *error);

/* The reverse: one matrix, in columns, from a position less the camera's to that clip space. Zeros
 * in `depth` mean 0 and TRL_NEAR_PLANE: reversed, with no far plane. */
TRL_API void trl_camera_to_matrix(const trl_camera *camera, const double depth[2],
                                  float matrix[16]);

/* The sun that a frame gets if it names none: high, and behind the camera's left shoulder. It shows
 * the shape of the ground, and from afar most of a globe. */
TRL_API void trl_default_sun(const trl_body *body, const trl_camera *camera, double sun[3]);

TRL_END_DECLS
#endif

/* A lidar: a pattern of rays that is swept through a world, and the labelled points that it gives.
 *
 * A lidar is used by one thread at a time, and shares its work among the world's workers. The world
 * must not change during a sweep. It traces on the CPU unless trl_lidar_use_gpu of vulkan.h has
 * given it a GPU. */
#ifndef TERRELLA_LIDAR_H
#define TERRELLA_LIDAR_H

#include <terrella/query.h>

TRL_BEGIN_DECLS

#define TRL_MAX_LIDAR_BEAMS 16384
#define TRL_MAX_LIDAR_RAYS 16777216 /* in a sweep */
#define TRL_MAX_LIDAR_RANGE 1e8     /* metres */

typedef struct trl_lidar trl_lidar;

/* Angles are in the lidar's own frame: azimuth clockwise from ahead, and elevation above level. */
typedef struct trl_lidar_desc {
    size_t struct_size;
    /* A spinning pattern. Column 0 looks ahead, and the columns make one turn, clockwise. */
    uint32_t beams;           /* 0: 32 */
    uint32_t columns;         /* 0: 1024 */
    const double *elevations; /* of the first beam and the last; NULL: -25 and 15 */
    /* In place of that, an azimuth and an elevation for each column of one beam. */
    const double (*directions)[2];
    size_t direction_count;

    double range;    /* 0: 200 m */
    double noise;    /* the standard deviation of a range, in metres */
    double drop_out; /* the share of returns that are lost, at random */
    uint64_t seed;
    /* NULL: the ground, buildings and all props, but not water. That is more than a query's NULL,
     * so a filter of your own needs TRL_RAY_PROPS to keep the props. */
    const trl_filter *filter;
} trl_lidar_desc;

/* The world must outlive it. `desc` may be NULL. */
TRL_API trl_status trl_lidar_create(const trl_world *world, const trl_lidar_desc *desc,
                                    trl_lidar **lidar, trl_error *error);
TRL_API void trl_lidar_destroy(trl_lidar *lidar);

TRL_API uint32_t trl_lidar_beams(const trl_lidar *lidar);
TRL_API uint32_t trl_lidar_columns(const trl_lidar *lidar);

/* The unit vector of each ray in the lidar's axes, which are a camera's, in the order of points. */
TRL_API void trl_lidar_directions(const trl_lidar *lidar, double (*directions)[3]);

/* Column k is fired k / columns of the way through the sweep. */
typedef struct trl_lidar_sweep_desc {
    size_t struct_size;
    const trl_camera *from; /* the lidar's pose at the start; its lens is not read */
    const trl_camera *to;   /* and at the end, which it moves and turns to evenly; NULL: the same */
    double duration;        /* seconds, for the points' times alone */
    uint64_t number;        /* such as the frame's; with the seed, it picks the noise */
} trl_lidar_sweep_desc;

/* With no return, the class is TRL_CLASS_SKY, and the position and the range are NaN. */
typedef struct trl_lidar_point {
    double position[3]; /* in the world, with the range's noise */
    double range;
    uint64_t id;     /* of a prop or a building */
    trl_layer layer; /* of a prop; else TRL_NO_LAYER */
    uint32_t column;
    uint16_t beam, class_number;
    /* From 0 to 1: the surface's albedo times the cosine of the angle of incidence. It does not
     * fall with range, as a calibrated lidar's does not. */
    float intensity;
    float time; /* seconds into the sweep */
    uint32_t _spare[9];
} trl_lidar_point;

/* Fills in a point for every ray: that of a beam and a column is at beam * columns + column. */
TRL_API trl_status trl_lidar_sweep(trl_lidar *lidar, const trl_lidar_sweep_desc *sweep,
                                   trl_lidar_point *points, trl_error *error);

TRL_END_DECLS
#endif

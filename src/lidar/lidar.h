/* What a lidar holds, and the steps of a sweep. */
#ifndef LIDAR_LIDAR_H
#define LIDAR_LIDAR_H

#include "lidar/mirror.h"

typedef struct angle_parts {
    double sine, cosine;
} angle_parts;

/* Where the lidar is when it fires a column, and that column's directions at 0 and 90 degrees up.
 */
typedef struct column_pose {
    vector origin, level, up;
} column_pose;

struct trl_lidar {
    lidar_head head;
    trl_lidar_desc desc; /* with its defaults filled in; its pointers are not kept */
    targets of;
    bool is_list;
    angle_parts *azimuths;   /* by column */
    angle_parts *elevations; /* by beam, or for a list by column */
    column_pose *poses;      /* of the sweep that is under way */
    mirror mirror;
    ARRAY(uint32_t) waiting; /* for device_sweep.c */
    ARRAY(uint8_t) states;
};

typedef struct sweep_state {
    trl_lidar *lidar;
    trl_lidar_sweep_desc desc;
    trl_lidar_point *points;
} sweep_state;

static inline size_t lidar_rays(const trl_lidar *lidar) {
    return (size_t)lidar->desc.beams * lidar->desc.columns;
}

/* points.c */

/* Rays are numbered as points are. */
probe sweep_ray(const sweep_state *s, size_t index);

/* Of the hit it reads the kind, distance, normal, surface, layer and id. `albedo` is a prop's. */
void sweep_set_point(const sweep_state *s, size_t index, const probe *ray, const trl_hit *hit,
                     float albedo);

/* device_sweep.c. The rays stay within `reach` of where the sweep starts. */
trl_status sweep_on_device(sweep_state *s, double reach, trl_error *error);

#endif

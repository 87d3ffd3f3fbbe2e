/* From a lidar's pattern to rays, and from their hits to points. */
#include "lidar/lidar.h"

#include "base/noise.h"
#include "world/world.h"

/* Typical albedos in the near infrared, by trl_class. A prop has its own. */
static const float surface_albedos[TRL_CLASS_BUILDING + 1] = {
    [TRL_CLASS_SOIL] = 0.3f,      [TRL_CLASS_GRASS] = 0.45f, [TRL_CLASS_ROCK] = 0.25f,
    [TRL_CLASS_SNOW] = 0.7f,      [TRL_CLASS_WATER] = 0.02f, [TRL_CLASS_ROAD] = 0.12f,
    [TRL_CLASS_BUILDING] = 0.35f,
};
#define REGOLITH_SHARE 0.5f /* of those, which makes it as dark as the Moon */

probe sweep_ray(const sweep_state *s, size_t index) {
    const trl_lidar *lidar = s->lidar;
    uint32_t column = (uint32_t)index % lidar->desc.columns;
    const column_pose *pose = &lidar->poses[column];
    angle_parts elevation =
        lidar->elevations[lidar->is_list ? column : (uint32_t)index / lidar->desc.columns];
    return (probe){pose->origin,
                   add_scaled(scaled(pose->level, elevation.cosine), pose->up, elevation.sine), 0,
                   lidar->desc.range};
}

static void label_point(const trl_world *world, const trl_hit *hit, float albedo,
                        trl_lidar_point *point) {
    point->id = hit->id;
    point->class_number = (uint16_t)hit->class_number;
    if (hit->kind == TRL_HIT_PROP) {
        point->layer = hit->layer;
        point->intensity = albedo;
        return;
    }
    point->intensity = surface_albedos[hit->class_number];
    if (hit->kind == TRL_HIT_GROUND && world->cover == TRL_COVER_REGOLITH)
        point->intensity *= REGOLITH_SHARE;
}

void sweep_set_point(const sweep_state *s, size_t index, const probe *ray, const trl_hit *hit,
                     float albedo) {
    const trl_lidar_desc *desc = &s->lidar->desc;
    uint32_t column = (uint32_t)index % desc->columns;
    trl_lidar_point *point = &s->points[index];
    *point = (trl_lidar_point){.position = {NAN, NAN, NAN},
                               .range = NAN,
                               .layer = TRL_NO_LAYER,
                               .column = column,
                               .beam = (uint16_t)((uint32_t)index / desc->columns),
                               .time = (float)(s->desc.duration * column / desc->columns)};
    if (hit->kind == TRL_HIT_NOTHING)
        return;
    double range = hit->distance;
    if (desc->drop_out > 0 || desc->noise > 0) {
        uint64_t random = hash_pair(hash_pair(desc->seed, s->desc.number), index);
        if (random_unit(&random) < desc->drop_out)
            return;
        range = greater(0, range + desc->noise * random_normal(&random));
    }
    point->range = range;
    vector_store(probe_point(ray, range), point->position);
    label_point(s->lidar->head.world, hit, albedo, point);
    point->intensity *= (float)lesser(1, fabs(dot(vector_of(hit->normal), ray->direction)));
}

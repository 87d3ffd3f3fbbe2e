/* A lidar's sweep: its motion, and its rays on the CPU. */
#include "lidar/lidar.h"

#include "base/camera_check.h"
#include "base/rotation.h"
#include "world/world.h"

#define COLUMNS_PER_JOB 4096
#define RAYS_PER_JOB 256

/* The lidar's pose at the start, and how it changes by the end. */
typedef struct sweep_motion {
    trl_lidar *lidar;
    vector origin, travel;
    basis axes;
    vector turn; /* in the lidar's own axes, as basis_of_turn takes it */
} sweep_motion;

static trl_status check_pose(const trl_camera *pose, trl_error *error) {
    if (!pose)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the sweep has no pose to start from");
    trl_camera with_lens = *pose;
    trl_camera_lens(&with_lens, 1, 1, 90);
    return camera_check(&with_lens, error);
}

static sweep_motion motion_of(trl_lidar *lidar, const trl_lidar_sweep_desc *sweep) {
    sweep_motion m = {.lidar = lidar,
                      .origin = vector_of(sweep->from->position),
                      .axes = basis_of_quaternion(sweep->from->rotation)};
    if (!sweep->to)
        return m;
    m.travel = subtract(vector_of(sweep->to->position), m.origin);
    basis end = basis_of_quaternion(sweep->to->rotation);
    basis change = {into_basis(&m.axes, end.x), into_basis(&m.axes, end.y),
                    into_basis(&m.axes, end.z)};
    double q[4];
    quaternion_of_basis(&change, q);
    vector axis = vector_of(q + 1);
    m.turn = scaled(normalised(axis), 2 * atan2(length(axis), q[0]));
    return m;
}

static trl_status pose_columns(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const sweep_motion *m = user;
    const trl_lidar *lidar = m->lidar;
    for (size_t k = first; k < first + count; k++) {
        double share = (double)k / lidar->desc.columns;
        basis turned = basis_of_turn(scaled(m->turn, share));
        basis axes = basis_within(&m->axes, &turned);
        angle_parts azimuth = lidar->azimuths[k];
        lidar->poses[k] = (column_pose){
            add_scaled(m->origin, m->travel, share),
            from_basis(&axes, (vector){azimuth.sine, 0, azimuth.cosine}), scaled(axes.y, -1)};
    }
    return TRL_OK;
}

static trl_status trace_on_cpu(void *user, size_t first, size_t count, trl_error *error) {
    const sweep_state *s = user;
    trl_world *world = s->lidar->head.world;
    tracer t;
    tracer_open(&t, &world->rays, &world->props);
    for (size_t done = 0; done < count && !tracer_failed(&t); done += MOST_RAYS_AT_ONCE) {
        size_t group = MIN(MOST_RAYS_AT_ONCE, count - done);
        probe rays[MOST_RAYS_AT_ONCE];
        trl_hit hits[MOST_RAYS_AT_ONCE];
        float albedos[MOST_RAYS_AT_ONCE] = {0};
        for (size_t k = 0; k < group; k++)
            rays[k] = sweep_ray(s, first + done + k);
        trace_rays(&t, &s->lidar->of, group, rays, hits, albedos);
        for (size_t k = 0; k < group; k++)
            sweep_set_point(s, first + done + k, &rays[k], &hits[k], albedos[k]);
    }
    return tracer_close(&t, error);
}

trl_status trl_lidar_sweep(trl_lidar *lidar, const trl_lidar_sweep_desc *sweep,
                           trl_lidar_point *points, trl_error *error) {
    trl_world *world = lidar->head.world;
    sweep_state s = {.lidar = lidar, .points = points};
    TRY(DESC_READ(trl_lidar_sweep_desc, &s.desc, sweep, error));
    TRY(check_pose(s.desc.from, error));
    if (s.desc.to)
        TRY(check_pose(s.desc.to, error));
    if (!points || !(s.desc.duration >= 0 && isfinite(s.desc.duration)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a sweep needs points, and a duration of 0 or more");

    lidar->of.sea_level = world->ground.sea_level;
    sweep_motion motion = motion_of(lidar, &s.desc);
    TRY(jobs_for(world->jobs, lidar->desc.columns, COLUMNS_PER_JOB, pose_columns, &motion, error));
    double reach = lidar->desc.range + length(motion.travel);
    if (lidar->head.device && mirror_suits(world, reach))
        return sweep_on_device(&s, reach, error);
    return jobs_for(world->jobs, lidar_rays(lidar), RAYS_PER_JOB, trace_on_cpu, &s, error);
}

/* Rays, lines of sight and spheres: their arguments, and their sharing among the workers. */
#include "world/world.h"

#include "rays/hits.h"

/* A job is a few hundred microseconds in a warm cache. A cold one makes fewer rays worth sharing.
 */
#define MOST_RAYS_PER_JOB 256
#define FEWEST_RAYS_PER_JOB 16
#define JOBS_PER_THREAD 4
#define SIGHT_MARGIN 0.01

typedef struct ray_query {
    trl_world *world; /* queries leave it as it was, but for its caches */
    targets of;
    const trl_ray *rays;
    const double *radii;
    trl_hit *hits;
    const double (*from)[3], (*to)[3];
    bool *clear;
} ray_query;

/* Leaves the query's arrays for the caller to set. If it succeeds, end_query must follow. */
static trl_status start_query(const trl_world *world, const trl_filter *filter, ray_query *q,
                              trl_error *error) {
    q->world = (trl_world *)world;
    q->of = (targets){
        .sea_level = world->ground.sea_level, .cover = world->cover, .describes_ground = true};
    return targets_read_filter(&q->of, &q->world->props, filter, error);
}

static trl_status end_query(const ray_query *q, trl_status status) {
    host_free(&q->world->host, q->of.layers);
    return status;
}

/* Ends the query. */
static trl_status share_out(ray_query *q, size_t count, range_task answer, trl_error *error) {
    size_t grain = count / ((size_t)JOBS_PER_THREAD * jobs_threads(q->world->jobs));
    grain = MAX(MIN(grain, MOST_RAYS_PER_JOB), FEWEST_RAYS_PER_JOB);
    return end_query(q, jobs_for(q->world->jobs, count, grain, answer, q, error));
}

static bool is_usable(const double position[3]) {
    return length(vector_of(position)) < 1e12;
}

static trl_status check_rays(size_t count, const trl_ray *rays, const trl_hit *hits,
                             trl_error *error) {
    if (count && (!rays || !hits))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the rays or the hits are NULL");
    for (size_t k = 0; k < count; k++) {
        double size = length(vector_of(rays[k].direction));
        if (!is_usable(rays[k].origin))
            return FAIL(error, TRL_ERROR_ARGUMENT, "ray %zu needs an origin within 1e12 m", k);
        if (!(size > 0 && isfinite(size)))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "ray %zu needs a direction whose length is from 1e-150 to 1e150", k);
        if (!(rays[k].max_distance >= 0))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "ray %zu needs a max_distance that is not negative", k);
    }
    return TRL_OK;
}

static probe probe_of(const trl_ray *ray, double radius) {
    return (probe){vector_of(ray->origin), normalised(vector_of(ray->direction)), radius,
                   ray->max_distance > 0 ? ray->max_distance : INFINITY};
}

/* ---- Rays ---- */

static trl_status answer_rays(void *user, size_t first, size_t count, trl_error *error) {
    const ray_query *q = user;
    tracer t;
    tracer_open(&t, &q->world->rays, &q->world->props);
    for (size_t done = 0; done < count && !tracer_failed(&t); done += MOST_RAYS_AT_ONCE) {
        size_t group = MIN(MOST_RAYS_AT_ONCE, count - done);
        probe rays[MOST_RAYS_AT_ONCE];
        for (size_t k = 0; k < group; k++)
            rays[k] = probe_of(&q->rays[first + done + k], 0);
        trace_rays(&t, &q->of, group, rays, &q->hits[first + done], NULL);
    }
    return tracer_close(&t, error);
}

trl_status trl_world_raycast_filtered(const trl_world *world, size_t count, const trl_ray *rays,
                                      const trl_filter *filter, trl_hit *hits, trl_error *error) {
    ray_query q;
    TRY(check_rays(count, rays, hits, error));
    TRY(start_query(world, filter, &q, error));
    q.rays = rays;
    q.hits = hits;
    return share_out(&q, count, answer_rays, error);
}

trl_status trl_world_raycast(const trl_world *world, size_t count, const trl_ray *rays,
                             uint32_t flags, trl_hit *hits, trl_error *error) {
    trl_filter filter = {.struct_size = sizeof filter, .flags = flags};
    return trl_world_raycast_filtered(world, count, rays, &filter, hits, error);
}

/* ---- Lines of sight ---- */

static void answer_sight_group(tracer *t, const ray_query *q, size_t first, size_t count) {
    probe rays[MOST_RAYS_AT_ONCE];
    size_t pairs[MOST_RAYS_AT_ONCE];
    size_t ray_count = 0;
    for (size_t k = first; k < first + count; k++) {
        vector span = subtract(vector_of(q->to[k]), vector_of(q->from[k]));
        vector direction = normalised(span);
        vector origin = add_scaled(vector_of(q->from[k]), direction, SIGHT_MARGIN);
        rays[ray_count] = (probe){origin, direction, 0, length(span) - 2 * SIGHT_MARGIN};
        pairs[ray_count] = k;
        q->clear[k] = true;
        if (rays[ray_count].far > 0)
            ray_count++;
    }
    if (!ray_count)
        return;
    trl_hit hits[MOST_RAYS_AT_ONCE];
    trace_rays(t, &q->of, ray_count, rays, hits, NULL);
    for (size_t k = 0; k < ray_count; k++)
        q->clear[pairs[k]] = hits[k].kind == TRL_HIT_NOTHING;
}

static trl_status answer_sights(void *user, size_t first, size_t count, trl_error *error) {
    const ray_query *q = user;
    tracer t;
    tracer_open(&t, &q->world->rays, &q->world->props);
    for (size_t done = 0; done < count && !tracer_failed(&t); done += MOST_RAYS_AT_ONCE)
        answer_sight_group(&t, q, first + done, MIN(MOST_RAYS_AT_ONCE, count - done));
    return tracer_close(&t, error);
}

trl_status trl_world_line_of_sight_filtered(const trl_world *world, size_t count,
                                            const double (*from)[3], const double (*to)[3],
                                            const trl_filter *filter, bool *clear,
                                            trl_error *error) {
    if (count && (!from || !to || !clear))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the positions or the results are NULL");
    for (size_t k = 0; k < count; k++)
        if (!is_usable(from[k]) || !is_usable(to[k]))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "pair %zu has a position that is not a number within 1e12 m", k);
    ray_query q;
    TRY(start_query(world, filter, &q, error));
    q.of.describes_ground = false;
    q.from = from;
    q.to = to;
    q.clear = clear;
    return share_out(&q, count, answer_sights, error);
}

trl_status trl_world_line_of_sight(const trl_world *world, size_t count, const double (*from)[3],
                                   const double (*to)[3], uint32_t flags, bool *clear,
                                   trl_error *error) {
    trl_filter filter = {.struct_size = sizeof filter, .flags = flags};
    return trl_world_line_of_sight_filtered(world, count, from, to, &filter, clear, error);
}

/* ---- Spheres ---- */

static trl_status check_radius(double radius, trl_error *error) {
    if (!(radius >= TRL_MIN_SPHERE_RADIUS))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a sphere's radius must be at least %g m; use a ray",
                    TRL_MIN_SPHERE_RADIUS);
    if (radius > TRL_MAX_SPHERE_RADIUS)
        return FAIL(error, TRL_ERROR_LIMIT, "a sphere's radius is %g m; the limit is %d", radius,
                    TRL_MAX_SPHERE_RADIUS);
    return TRL_OK;
}

static trl_status answer_sweeps(void *user, size_t first, size_t count, trl_error *error) {
    const ray_query *q = user;
    tracer t;
    tracer_open(&t, &q->world->rays, &q->world->props);
    for (size_t k = first; k < first + count && !tracer_failed(&t); k++)
        q->hits[k] = trace_sphere(&t, &q->of, probe_of(&q->rays[k], q->radii[k]));
    return tracer_close(&t, error);
}

trl_status trl_world_sweep_spheres(const trl_world *world, size_t count, const trl_ray *paths,
                                   const double *radii, const trl_filter *filter, trl_hit *hits,
                                   trl_error *error) {
    TRY(check_rays(count, paths, hits, error));
    if (count && !radii)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the radii are NULL");
    for (size_t k = 0; k < count; k++) {
        trl_status status = check_radius(radii[k], error);
        if (status != TRL_OK)
            error_prefix(error, "sphere %zu", k);
        TRY(status);
    }
    ray_query q;
    TRY(start_query(world, filter, &q, error));
    q.rays = paths;
    q.radii = radii;
    q.hits = hits;
    return share_out(&q, count, answer_sweeps, error);
}

trl_status trl_world_overlap_sphere(const trl_world *world, const double centre[3], double radius,
                                    const trl_filter *filter, trl_hit *hits, size_t capacity,
                                    size_t *count, trl_error *error) {
    if (!centre || !count || (capacity && !hits))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the centre, the hits or the count is NULL");
    if (!is_usable(centre))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the centre is not a number within 1e12 m");
    TRY(check_radius(radius, error));
    ray_query q;
    TRY(start_query(world, filter, &q, error));
    tracer t;
    hit_array found = {0};
    tracer_open(&t, &q.world->rays, &q.world->props);
    find_overlaps(&t, &q.of, vector_of(centre), radius, &found);
    trl_status status = tracer_close(&t, error);
    *count = status == TRL_OK ? found.count : 0;
    for (size_t k = 0; k < MIN(capacity, *count); k++)
        hits[k] = found.items[k];
    ARRAY_FREE(&world->host, &found);
    return end_query(&q, status);
}

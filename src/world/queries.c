/* Heights and meshes of the ground, in batches. */
#include "world/world.h"

#include "surface/craters.h"
#include "surface/land.h"

#define GROUP 64
#define POINTS_PER_JOB 1024
#define FARTHEST_CHUNK 1e9 /* metres; beyond the widest faces of any view */

/* Queries leave the world as it was, but for its caches. */
static surface *ground_of(const trl_world *world) {
    return (surface *)&world->ground;
}

typedef struct point_query {
    surface *ground;
    const double (*at)[2];
    double *heights;
    trl_ground *results;
    bool with_sea;
    uint8_t (*colours)[3];
    trl_cover cover;
} point_query;

static trl_ground ground_at(sampler *s, vector site, const ground_point *point, vector normal) {
    double depth = greater(sea_level_at(s, site) - point->height, 0);
    return (trl_ground){.height = point->height,
                        .normal = {normal.x, normal.y, normal.z},
                        .slope = slope_of(site_up(&s->ground->body, site), normal),
                        .hole = point->hole,
                        .missing = point->missing,
                        .water = depth > 0 || is_inland_water(s, site, point),
                        .water_depth = (float)depth};
}

static trl_status answer_points(void *user, size_t first, size_t count, trl_error *error) {
    const point_query *q = user;
    const trl_body *body = &q->ground->body;
    sampler s;
    sampler_open(&s, q->ground);
    for (size_t start = first; start < first + count && !reader_failed(&s.reader); start += GROUP) {
        size_t n = MIN(GROUP, first + count - start);
        vector sites[GROUP], normals[GROUP];
        ground_point points[GROUP];
        for (size_t k = 0; k < n; k++)
            sites[k] = site_of_place(body, q->at[start + k]);
        surface_sample(&s, n, sites, points);
        if (q->heights) {
            for (size_t k = 0; k < n; k++)
                q->heights[start + k] = q->with_sea
                                            ? greater(points[k].height, sea_level_at(&s, sites[k]))
                                            : points[k].height;
            continue;
        }
        surface_normals(&s, n, sites, points, NORMAL_STEP, normals);
        for (size_t k = 0; k < n; k++) {
            if (q->colours)
                colour_at(&s, q->cover, sites[k], &points[k], normals[k], q->colours[start + k]);
            else
                q->results[start + k] = ground_at(&s, sites[k], &points[k], normals[k]);
        }
    }
    return sampler_close(&s, error);
}

static trl_status query_points(const trl_world *world, size_t count, point_query q,
                               trl_error *error) {
    if (count && (!q.at || (!q.heights && !q.results && !q.colours)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the places or the results are NULL");
    for (size_t k = 0; k < count; k++) {
        trl_status status = place_check(&world->ground.body, q.at[k], error);
        if (status != TRL_OK && count > 1)
            error_prefix(error, "place %zu", k);
        TRY(status);
    }
    return jobs_for(world->jobs, count, POINTS_PER_JOB, answer_points, &q, error);
}

trl_status trl_world_heights(const trl_world *world, size_t count, const double (*at)[2],
                             double *heights, trl_error *error) {
    return query_points(world, count, (point_query){ground_of(world), at, .heights = heights},
                        error);
}

trl_status trl_world_surface_heights(const trl_world *world, size_t count, const double (*at)[2],
                                     double *heights, trl_error *error) {
    return query_points(world, count,
                        (point_query){ground_of(world), at, .heights = heights, .with_sea = true},
                        error);
}

trl_status trl_world_ground(const trl_world *world, size_t count, const double (*at)[2],
                            trl_ground *ground, trl_error *error) {
    return query_points(world, count, (point_query){ground_of(world), at, .results = ground},
                        error);
}

trl_status trl_world_colours(const trl_world *world, size_t count, const double (*at)[2],
                             uint8_t (*colours)[3], trl_error *error) {
    point_query q = {ground_of(world), at, .colours = colours, .cover = world->cover};
    return query_points(world, count, q, error);
}

trl_status trl_world_collider(const trl_world *world, const double at[2], double within,
                              double spacing, trl_collider **collider, trl_error *error) {
    return surface_collider(ground_of(world), at, within, spacing, true, collider, error);
}

trl_status trl_world_craters(const trl_world *world, const double at[2], double within,
                             double larger, bool (*visit)(void *user, const trl_crater *crater),
                             void *user, trl_error *error) {
    const trl_body *body = &world->ground.body;
    TRY(place_check(body, at, error));
    if (!(within >= 0 && within <= FARTHEST_PLACE && larger >= 0) || !visit)
        return FAIL(
            error, TRL_ERROR_ARGUMENT,
            "craters need a function, a reach from 0 to 100,000 km, and a size of 0 or more");
    crater_search search = {site_of_place(body, at), within, larger, visit, user};
    return craters_list(ground_of(world), &search, error);
}

trl_status trl_world_chunk_vertices(const trl_world *world, const trl_chunk_gpu *chunk,
                                    double skirt_depth, double (*positions)[3], float (*normals)[3],
                                    trl_error *error) {
    uint32_t res = chunk->res, count = grid_index(res, res, 0) + 1;
    const trl_body *body = &world->ground.body;
    chunk_plane plane = chunk_plane_of(chunk);
    double spacing = length(plane.to_1) / res;
    if (!res || res > 1024 || !(spacing > 0 && isfinite(spacing)) ||
        !(length(plane.corner) < FARTHEST_CHUNK) || chunk->frame_a[3] != (float)body->radius)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the chunk is not one of this world's, with a res from 1 to 1024");
    double *heights = NEW(&world->host, double, count);
    if (!heights)
        return FAIL_MEMORY(error);
    sampler s;
    sampler_open(&s, ground_of(world));
    for (uint32_t i = 0; i <= res; i++)
        for (uint32_t start = 0; start <= res - i; start += GROUP) {
            uint32_t n = MIN(GROUP, res - i + 1 - start), first = grid_index(res, i, start);
            vector sites[GROUP], facing[GROUP];
            ground_point points[GROUP];
            for (uint32_t k = 0; k < n; k++)
                sites[k] = chunk_site(body, &plane, (double)i / res, (double)(start + k) / res);
            surface_sample(&s, n, sites, points);
            if (normals)
                surface_normals(&s, n, sites, points, spacing / 2, facing);
            for (uint32_t k = 0; k < n; k++) {
                heights[first + k] = points[k].height;
                if (normals)
                    vector_store_floats(facing[k], normals[first + k]);
            }
        }
    trl_chunk_vertices(chunk, body, heights, skirt_depth, positions);
    for (uint32_t k = 0; normals && k < 3 * (res + 1); k++)
        vector_store_floats(
            vector_of_floats(normals[edge_index(res, k / (res + 1), k % (res + 1))]),
            normals[count + k]);
    host_free(&world->host, heights);
    return sampler_close(&s, error);
}

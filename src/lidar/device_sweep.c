/* A lidar's sweep on a device, in rounds. A ray that comes to links which have not been made names
 * them, and goes again in the next round. One that the device cannot decide goes to the CPU. */
#include "lidar/lidar.h"

#include "rays/sea.h"
#include "world/world.h"

#define RAYS_PER_JOB 4096
#define CPU_RAYS_PER_JOB 128
#define BEAMS_PER_BAND 4

/* With no more rays than this left, the CPU follows each, and makes all the links that it passes.
 */
#define MOST_RAYS_FOLLOWED 8192
#define FOLLOWED_PER_JOB 32

/* While a device traces, the workers make what lies around the lidar: a link each for so many rays,
 * which takes them about as long. Past that reach there would be too much of it. */
#define RAYS_PER_LINK_AHEAD 16384
#define MOST_REACH_AHEAD 300
#define METRES_AHEAD 8

/* What is left to do for a ray, after a round. */
typedef enum ray_state { RAY_IS_DONE, RAY_GOES_AGAIN, RAY_NEEDS_CPU } ray_state;

/* The device's ray k is the sweep's numbers[k]. */
typedef struct trace_round {
    const sweep_state *sweep;
    uint32_t *numbers;
    size_t count;
    uint8_t *states;
    /* Among the results: of the rays for the CPU, and then of those that go again. */
    uint32_t *places;
} trace_round;

/* The sea is simple, so the CPU meets it, and the device looks no farther. */
static trl_hit meet_sea(const trl_lidar *lidar, probe *ray) {
    contact touch;
    const targets *of = &lidar->of;
    if (!of->sea || of->sea_level == NO_SEA ||
        !sea_meets(&lidar->head.world->ground.body, of->sea_level, ray, &touch))
        return (trl_hit){0};
    trl_hit hit = {.kind = TRL_HIT_WATER, .distance = ray->far, .class_number = TRL_CLASS_WATER};
    vector_store(touch.normal, hit.normal);
    return hit;
}

static trl_status write_rays(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const trace_round *round = user;
    const trl_lidar *lidar = round->sweep->lidar;
    for (size_t k = first; k < first + count; k++) {
        probe ray = sweep_ray(round->sweep, round->numbers[k]);
        if (lidar->of.sea)
            meet_sea(lidar, &ray);
        vector origin = subtract(ray.origin, lidar->mirror.eye);
        vector way = ray.direction;
        lidar->head.device->rays[k] =
            (gpu_ray){{(float)origin.x, (float)origin.y, (float)origin.z, (float)ray.far},
                      {(float)way.x, (float)way.y, (float)way.z, 0}};
    }
    return TRL_OK;
}

static trl_class cover_of(const trl_lidar *lidar, const probe *ray, const gpu_ray_result *result,
                          vector normal) {
    const surface *ground = &lidar->head.world->ground;
    ground_point point = {.moisture = float_of_bits(result->first.w),
                          .crest = float_of_bits(result->second.x)};
    vector site =
        site_of_position(&ground->body, probe_point(ray, result->distance), &point.height);
    cover_rules rules = {ground, lidar->of.cover, lidar->of.sea_level};
    return cover_at(&rules, site, &point, normal);
}

static trl_hit hit_of(const trl_lidar *lidar, probe *ray, const gpu_ray_result *result) {
    uint32_t outcome = result->outcome & RAY_OUTCOME;
    if (outcome == RAY_MISSED)
        return meet_sea(lidar, ray);
    const uvec4 *first = &result->first;
    trl_hit hit = {
        .kind = outcome == RAY_HIT_PROP ? TRL_HIT_PROP : TRL_HIT_GROUND,
        .distance = result->distance,
        .normal = {float_of_bits(first->x), float_of_bits(first->y), float_of_bits(first->z)}};
    ray->far = hit.distance;
    if (outcome == RAY_HIT_PROP) {
        hit.layer = first->w;
        hit.class_number = layer_class(&lidar->head.world->props, hit.layer);
        hit.id = (uint64_t)result->second.y << 32 | result->second.x;
    } else {
        hit.class_number = cover_of(lidar, ray, result, vector_of(hit.normal));
    }
    return hit;
}

static trl_status read_results(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const trace_round *round = user;
    const trl_lidar *lidar = round->sweep->lidar;
    for (size_t k = first; k < first + count; k++) {
        const gpu_ray_result *result = &lidar->head.device->results[k];
        if (result->outcome >= RAY_NEEDS_LINKS) {
            round->states[k] = result->outcome == RAY_NEEDS_LINKS ? RAY_GOES_AGAIN : RAY_NEEDS_CPU;
            continue;
        }
        probe ray = sweep_ray(round->sweep, round->numbers[k]);
        trl_hit hit = hit_of(lidar, &ray, result);
        sweep_set_point(round->sweep, round->numbers[k], &ray, &hit, result->albedo);
        round->states[k] = RAY_IS_DONE;
    }
    return TRL_OK;
}

/* Where only the ground is in doubt, it is traced as far as what the device found. */
static void finish_group(tracer *t, const trace_round *round, const uint32_t *places,
                         size_t count) {
    const trl_lidar *lidar = round->sweep->lidar;
    const gpu_ray_result *results = lidar->head.device->results;
    probe rays[MOST_RAYS_AT_ONCE];
    trl_hit found[MOST_RAYS_AT_ONCE] = {0};
    targets of = lidar->of;
    of.props = false;
    for (size_t k = 0; k < count; k++) {
        rays[k] = sweep_ray(round->sweep, round->numbers[places[k]]);
        if (results[places[k]].outcome == RAY_FOR_CPU)
            of.props = lidar->of.props;
        else
            found[k] = hit_of(lidar, &rays[k], &results[places[k]]);
    }
    trl_hit hits[MOST_RAYS_AT_ONCE];
    float albedos[MOST_RAYS_AT_ONCE] = {0};
    trace_rays(t, &of, count, rays, hits, albedos);
    for (size_t k = 0; k < count; k++) {
        bool is_nearer = hits[k].kind != TRL_HIT_NOTHING;
        sweep_set_point(round->sweep, round->numbers[places[k]], &rays[k],
                        is_nearer ? &hits[k] : &found[k],
                        is_nearer ? albedos[k] : results[places[k]].albedo);
    }
}

static trl_status finish_on_cpu(void *user, size_t first, size_t count, trl_error *error) {
    const trace_round *round = user;
    trl_world *world = round->sweep->lidar->head.world;
    tracer t;
    tracer_open(&t, &world->rays, &world->props);
    for (size_t done = 0; done < count && !tracer_failed(&t); done += MOST_RAYS_AT_ONCE)
        finish_group(&t, round, round->places + first + done, MIN(MOST_RAYS_AT_ONCE, count - done));
    return tracer_close(&t, error);
}

static void want_links(mirror *m, const gpu_ray_result *result) {
    const uvec4 *a = &result->first;
    const uvec4 *b = &result->second;
    const uint32_t links[LINKS_PER_RAY] = {a->x, a->y, a->z, a->w, b->x, b->y, b->z, b->w};
    for (size_t k = 0; k < LINKS_PER_RAY; k++)
        mirror_want(m, links[k]);
}

static trl_status follow_rays(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const trace_round *round = user;
    trl_lidar *lidar = round->sweep->lidar;
    for (size_t k = first; k < first + count; k++) {
        probe ray = sweep_ray(round->sweep, round->numbers[k]);
        ray.far = lidar->head.device->results[round->places[k]].distance;
        mirror_want_along(&lidar->mirror, &ray);
    }
    return TRL_OK;
}

static trl_status make_links(trace_round *round, trl_error *error) {
    mirror *m = &round->sweep->lidar->mirror;
    if (round->count && !m->wanted_count && !m->links_changed)
        return FAIL(error, TRL_ERROR_DEVICE, "the GPU's answers to the lidar's rays make no sense");
    if (round->count > MOST_RAYS_FOLLOWED)
        return mirror_make_wanted(m, error);
    for (size_t links_before = 0; m->links.count > links_before;) {
        links_before = m->links.count;
        TRY(jobs_for(m->world->jobs, round->count, FOLLOWED_PER_JOB, follow_rays, round, error));
        TRY(mirror_make_wanted(m, error));
    }
    return TRL_OK;
}

/* What it makes reaches the device with the next round or sweep. */
static trl_status work_ahead(trl_lidar *lidar, size_t rays, trl_error *error) {
    mirror *m = &lidar->mirror;
    if (lidar->desc.range > MOST_REACH_AHEAD || !mirror_has_room_to_spare(m))
        return TRL_OK;
    mirror_want_around(m, lidar->desc.range + METRES_AHEAD,
                       rays / RAYS_PER_LINK_AHEAD * jobs_threads(m->world->jobs));
    return mirror_make_wanted(m, error);
}

static trl_status trace_on_device(const trace_round *round, trl_error *error) {
    trl_lidar *lidar = round->sweep->lidar;
    ray_device *device = lidar->head.device;
    TRY(mirror_start_trace(&lidar->mirror, device, round->count, error));
    trl_status status = work_ahead(lidar, round->count, error);
    TRY(device->finish(device, error));
    return status;
}

/* Leaves in the round the rays that go again. */
static trl_status run_round(trace_round *round, trl_error *error) {
    trl_lidar *lidar = round->sweep->lidar;
    job_pool *jobs = lidar->head.world->jobs;
    TRY(jobs_for(jobs, round->count, RAYS_PER_JOB, write_rays, round, error));
    TRY(trace_on_device(round, error));
    TRY(jobs_for(jobs, round->count, RAYS_PER_JOB, read_results, round, error));

    size_t cpu_count = 0;
    const uint8_t *end = round->states + round->count;
    for (const uint8_t *at = round->states; (at = memchr(at, RAY_NEEDS_CPU, (size_t)(end - at)));
         at++)
        round->places[cpu_count++] = (uint32_t)(at - round->states);
    TRY(jobs_for(jobs, cpu_count, CPU_RAYS_PER_JOB, finish_on_cpu, round, error));

    round->count = 0;
    for (const uint8_t *at = round->states; (at = memchr(at, RAY_GOES_AGAIN, (size_t)(end - at)));
         at++) {
        want_links(&lidar->mirror, &lidar->head.device->results[at - round->states]);
        round->places[round->count] = (uint32_t)(at - round->states);
        round->numbers[round->count++] = round->numbers[at - round->states];
    }
    return make_links(round, error);
}

/* Rays that run together should go much the same way, so they are taken in bands of beams, column
 * by column. */
static void order_rays(const trl_lidar *lidar, size_t first, size_t count, uint32_t *numbers) {
    uint32_t columns = lidar->desc.columns;
    size_t band = (size_t)BEAMS_PER_BAND * columns;
    size_t k = 0;
    for (; k + band <= count; k += band)
        for (uint32_t column = 0; column < columns; column++)
            for (uint32_t beam = 0; beam < BEAMS_PER_BAND; beam++)
                *numbers++ = (uint32_t)(first + k) + beam * columns + column;
    for (; k < count; k++)
        *numbers++ = (uint32_t)(first + k);
}

static trl_status trace_all(sweep_state *s, double reach, trl_error *error) {
    trl_lidar *lidar = s->lidar;
    trl_world *world = lidar->head.world;
    size_t most = MIN(lidar_rays(lidar), MOST_RAYS_ON_DEVICE);
    if (!ARRAY_RESERVE(&world->host, &lidar->waiting, 2 * most) ||
        !ARRAY_RESERVE(&world->host, &lidar->states, most))
        return FAIL_MEMORY(error);
    TRY(mirror_prepare(&lidar->mirror, world, &lidar->of, vector_of(s->desc.from->position), reach,
                       error));
    for (size_t first = 0; first < lidar_rays(lidar); first += most) {
        trace_round round = {s, lidar->waiting.items, MIN(most, lidar_rays(lidar) - first),
                             lidar->states.items, lidar->waiting.items + most};
        order_rays(lidar, first, round.count, round.numbers);
        while (round.count)
            TRY(run_round(&round, error));
    }
    return TRL_OK;
}

trl_status sweep_on_device(sweep_state *s, double reach, trl_error *error) {
    trl_lidar *lidar = s->lidar;
    lidar->mirror.is_sound &= !lidar->head.device_is_new;
    lidar->head.device_is_new = false;
    trl_status status = trace_all(s, reach, error);
    lidar->mirror.is_sound = status == TRL_OK;
    return status;
}

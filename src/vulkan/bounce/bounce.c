#include "vulkan/bounce/bounce.h"

#include "vulkan/bounce/ground_gather.comp.h"
#include "vulkan/bounce/ground_light.comp.h"
#include "vulkan/bounce/ground_sun.comp.h"
#include "vulkan/bounce/voxel_gather.comp.h"
#include "vulkan/bounce/voxel_light.comp.h"
#include "vulkan/bounce/voxels.comp.h"

/* Under a lower cap, the memory is better spent on the ground itself. */
#define LEAST_CAP (256 * MEBIBYTE)
#define SAMPLES_PER_THREAD 24

#define LIGHTING (SKY_FEATURES | FEATURE_WET_OR_WHITE)

static const program ground_light_program = {.compute = SHADER_CODE(ground_light_comp),
                                             .features = LIGHTING | FEATURE_PROPS | FEATURE_OCEAN |
                                                         FEATURE_SEA_MAP | FEATURE_HAPKE};
static const program ground_sun_program = {.compute = SHADER_CODE(ground_sun_comp),
                                           .features = FEATURE_NIGHT};
static const program ground_gather_program = {.compute = SHADER_CODE(ground_gather_comp),
                                              .features = SKY_FEATURES};
static const program voxels_program = {.compute = SHADER_CODE(voxels_comp)};
static const program voxel_light_program = {.compute = SHADER_CODE(voxel_light_comp),
                                            .features = LIGHTING | FEATURE_LAMPS};
static const program voxel_gather_program = {.compute = SHADER_CODE(voxel_gather_comp)};
static const shader light_ground = {&ground_light_program, 0};
static const shader shade_ground = {&ground_sun_program, 0};
static const shader gather_for_ground = {&ground_gather_program, 0};
static const shader sum_voxels = {&voxels_program, 0};
static const shader light_voxels = {&voxel_light_program, 0};
static const shader gather_for_voxels = {&voxel_gather_program, 0};

void bounce_register(bounce *b, gpu_memory *memory) {
    b->heights.bindings = BOUND_AT(BINDING_RELIEF_STORAGE) | BOUND_AT(BINDING_RELIEF);
    b->leaving.bindings = BOUND_AT(BINDING_LEAVING_STORAGE) | BOUND_AT(BINDING_LEAVING);
    b->light.bindings = BOUND_AT(BINDING_BOUNCE_STORAGE) | BOUND_AT(BINDING_BOUNCE);
    b->voxels.bindings = BOUND_AT(BINDING_VOXELS_STORAGE) | BOUND_AT(BINDING_VOXELS);
    b->tasks.buffer = (gpu_buffer){.sizing = SIZE_GROWS, .per_frame = true};
    memory_add_image(memory, &b->heights);
    memory_add_image(memory, &b->leaving);
    memory_add_image(memory, &b->light);
    memory_add_image(memory, &b->voxels);
    memory_add_buffer(memory, &b->sums);
    memory_add_buffer(memory, &b->tasks.buffer);
}

void bounce_release(bounce *b, const trl_host *host) {
    list_buffer_free(&b->tasks, host);
}

feature_set bounce_features(const shot *s, const gpu *g) {
    const trl_environment *e = s->world.environment;
    bool has_room = !g->memory.cap || g->memory.cap >= LEAST_CAP;
    return e->bounce && e->shadows && has_room && frame_quality(s->frame).bounce ? FEATURE_BOUNCE
                                                                                 : 0;
}

static bool has_voxels(const shot *s) {
    return s->features & FEATURE_BOUNCE && s->features & FEATURE_PROPS;
}

static trl_status need_memory(bounce *b, const shot *s, gpu *g, trl_error *error) {
    bool on = s->features & FEATURE_BOUNCE;
    uint32_t side = on ? bounce_side(s) : 1;
    image_shape shape = {.format = VK_FORMAT_R32_SFLOAT,
                         .width = side,
                         .height = side,
                         .layers = on ? GROUND_LEVELS : 1,
                         .usage = SHADERS_READ_AND_WRITE};
    TRY(image_need(&g->memory, &b->heights, shape, error));
    shape.format = VK_FORMAT_R16G16B16A16_SFLOAT;
    TRY(image_need(&g->memory, &b->leaving, shape, error));
    shape.layers = on ? SKY_LAYER + 1 : 1;
    TRY(image_need(&g->memory, &b->light, shape, error));

    uint32_t slabs = has_voxels(s) ? VOXEL_LEVELS * VOXEL_SLABS : 0;
    shape.width = shape.height = slabs ? voxel_side_of(side) : 1;
    shape.layers = 0;
    shape.depth = MAX(VOXEL_KINDS * slabs, 1);
    buffer_need(&b->sums,
                (uint64_t)shape.width * shape.height * slabs * VOXEL_WORDS * sizeof(uint32_t));
    return image_need(&g->memory, &b->voxels, shape, error);
}

trl_status bounce_need(bounce *b, const shot *s, gpu *g, trl_error *error) {
    TRY(need_memory(b, s, g, error));
    const shader all[] = {light_ground, shade_ground, gather_for_ground,
                          sum_voxels,   light_voxels, gather_for_voxels};
    size_t count = has_voxels(s) ? COUNT_OF(all) : 3;
    for (size_t k = 0; k < count && s->features & FEATURE_BOUNCE; k++)
        TRY(gpu_compile(g, all[k], s->features, error));
    return TRL_OK;
}

static bool touches_level(const gpu_bounce *grids, const gpu_grid *level, const listed_batch *batch,
                          vector origin) {
    if (batch->largest_scale * batch->model_radius <
        MAX(SMALLEST_PROP, SMALLEST_OF_SLAB * level->slab))
        return false;
    vector centre = subtract(batch->centre, origin);
    const float middle[2] = {grids->centre.x, grids->centre.y};
    for (int k = 0; k < 2; k++) {
        vector axis = {grids->axes[k].x, grids->axes[k].y, grids->axes[k].z};
        double reach = dot(absolute(axis), vector_of_floats(batch->half));
        if (fabs(dot(axis, centre) - middle[k]) - reach >
            level->cell * ((double)grids->voxel_side / 2 + 1))
            return false;
    }
    return true;
}

/* A power of two, by about the most samples that one of the batch's instances has. */
static uint32_t team_for(const gpu_grid *level, const listed_batch *batch) {
    double area = 8 * square(batch->largest_scale * batch->model_radius);
    double samples = SAMPLES_PER_CELL * area / (level->cell * level->slab);
    uint32_t team = 1;
    while (team < FLAT_THREADS && team * SAMPLES_PER_THREAD < samples)
        team *= 2;
    return team;
}

static trl_status add_tasks(bounce *b, const gpu_cluster *cluster, uint32_t number,
                            const listed_batch *batch, const shot *s, const trl_host *host,
                            trl_error *error) {
    for (uint32_t level = b->grids.first_voxels; level < VOXEL_LEVELS; level++) {
        const gpu_grid *grid = &b->grids.voxels[level];
        if (!touches_level(&b->grids, grid, batch, s->origin))
            continue;
        uint32_t team = team_for(grid, batch);
        if (!ARRAY_RESERVE(host, &b->tasks.next,
                           b->tasks.next.count + batch->part_count * sizeof(gpu_voxel_task)))
            return FAIL_MEMORY(error);
        for (uint32_t k = 0; k < batch->part_count; k++) {
            gpu_voxel_task task = {number, cluster->part + k, level | team << 8, b->task_groups};
            list_buffer_append(&b->tasks, &task, sizeof task);
            b->task_groups += divide_up((uint64_t)cluster->count * team, FLAT_THREADS);
            b->grids.task_count++;
        }
    }
    return TRL_OK;
}

static double nearest_seen(const cluster_lists *props, const shot *s) {
    double nearest = s->ground_seen.nearest;
    for (size_t k = 0; k < props->batches.count; k++)
        if (camera_draws(&props->batches.items[k]))
            nearest = lesser(nearest, props->batches.items[k].nearest);
    return s->embedded ? 0 : nearest;
}

trl_status bounce_need_lists(bounce *b, const cluster_lists *props, const instance_store *store,
                             const models *m, const shot *s, gpu *g, trl_error *error) {
    b->grids = (gpu_bounce){.first_voxels = VOXEL_LEVELS};
    b->task_groups = 0;
    b->tasks.next.count = 0;
    if (!(s->features & FEATURE_BOUNCE))
        return TRL_OK;
    b->grids = bounce_fit_grids(s, nearest_seen(props, s));
    for (size_t k = 0; k < props->batches.count && b->grids.first_voxels < VOXEL_LEVELS; k++) {
        const drawn_batch *drawn = &props->batches.items[k];
        for (uint32_t n = drawn->first_cluster; n < drawn->first_cluster + drawn->cluster_count;
             n++) {
            /* A batch may have no cluster for its other parts, if it is drawn as impostors. */
            const gpu_cluster *cluster = &props->clusters.items[n];
            if (drawn->is_nearby && m->parts.items[cluster->part].flags & PART_FIRST)
                TRY(add_tasks(b, cluster, n, &store->batches.items[drawn->place], s, g->device.host,
                              error));
        }
    }
    buffer_need(&b->tasks.buffer, b->tasks.next.count);
    return TRL_OK;
}

void bounce_describe(const bounce *b, gpu_bounce *constants) {
    *constants = b->grids;
    constants->sums = b->sums.held.address;
    constants->tasks = b->tasks.buffer.held.address;
    if (!b->grids.task_count)
        constants->first_voxels = VOXEL_LEVELS;
}

trl_status bounce_record_uploads(bounce *b, recorder *to, trl_error *error) {
    if (!b->grids.task_count)
        return TRL_OK;
    record_fill(to, &b->sums, 0, VK_WHOLE_SIZE, 0);
    return list_buffer_record(&b->tasks, to, error);
}

trl_status bounce_record_step(const bounce *b, uint32_t step, recorder *to, trl_error *error) {
    const gpu_bounce *grids = &b->grids;
    if (!grids->ground_count)
        return TRL_OK;
    uint32_t slabs = grids->task_count ? (VOXEL_LEVELS - grids->first_voxels) * VOXEL_SLABS : 0;
    groups cells = groups_over_image(grids->side, grids->side, grids->ground_count);
    groups voxels = groups_over_image(grids->voxel_side, grids->voxel_side, slabs);
    switch (step) {
    case 0:
        cells.z++; /* for the sky */
        return record_dispatch(to, light_ground, NO_PUSH, cells, error);
    case 1:
        return record_dispatch(to, shade_ground, NO_PUSH, cells, error);
    case 2:
        return record_dispatch(to, sum_voxels, NO_PUSH, groups_of(b->task_groups), error);
    case 3:
        TRY(record_dispatch(to, gather_for_ground, NO_PUSH, cells, error));
        return record_dispatch(to, light_voxels, NO_PUSH, voxels, error);
    default:
        return record_dispatch(to, gather_for_voxels, NO_PUSH, voxels, error);
    }
}

#include "support/worlds.h"

#include "world/world.h"

#include <unistd.h>

formula formula_around(double (*value)(double x, double y), double x, double y, uint32_t side,
                       double cell) {
    return (formula){.value = value,
                     .width = side,
                     .height = side,
                     .origin = {x - side * cell / 2, y + side * cell / 2},
                     .step = {cell, -cell}};
}

formula formula_global(double (*value)(double lon, double lat), uint32_t rows) {
    return (formula){.value = value,
                     .width = 2 * rows,
                     .height = rows,
                     .origin = {-180, 90},
                     .step = {180.0 / rows, -180.0 / rows}};
}

static trl_status read_formula(void *user, const trl_window *w, void *cells, trl_error *error) {
    formula *f = user;
    f->reads++;
    while (f->blocked)
        usleep(500);
    if (f->failing)
        return FAIL(error, TRL_ERROR_FILE, "it was told to fail");
    float *to = cells;
    for (uint32_t y = w->y; y < w->y + w->height; y++)
        for (uint32_t x = w->x; x < w->x + w->width; x++)
            *to++ = (float)f->value(f->origin[0] + (x + 0.5) * (1 << w->level) * f->step[0],
                                    f->origin[1] + (y + 0.5) * (1 << w->level) * f->step[1]);
    return TRL_OK;
}

static void release_formula(void *user) {
    ((formula *)user)->releases++;
}

trl_source formula_source(formula *f) {
    return (trl_source){.struct_size = sizeof(trl_source),
                        .name = "the formula",
                        .user = f,
                        .width = f->width,
                        .height = f->height,
                        .read = read_formula,
                        .release = release_formula,
                        .origin = {f->origin[0], f->origin[1]},
                        .step = {f->step[0], f->step[1]},
                        .levels = f->levels};
}

trl_world *world_of(trl_body body, trl_relief kind, formula *layers, size_t count) {
    trl_source sources[4];
    CHECK(count <= COUNT_OF(sources), "too many layers");
    for (size_t k = 0; k < count; k++)
        sources[k] = formula_source(&layers[k]);
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .body = body,
                           .elevation = sources,
                           .elevation_count = count,
                           .relief = kind,
                           .seed = 7,
                           .threads = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    return world;
}

static void do_nothing(job *work) {
    (void)work;
}

void world_finish_jobs(trl_world *world) {
    job last = {0};
    jobs_submit(world->jobs, &last, do_nothing);
    jobs_wait(world->jobs, &last);
}

double world_height(const trl_world *world, double first, double second) {
    double height;
    OK(trl_world_heights(world, 1, (const double[][2]){{first, second}}, &height, &error));
    return height;
}

double world_clearance(const trl_world *world, vector p) {
    double at[2];
    double height = trl_place_from_position(trl_world_body(world), (double[]){p.x, p.y, p.z}, at);
    return height - world_height(world, at[0], at[1]);
}

vector world_point(const trl_world *world, double first, double second, double above) {
    double position[3];
    trl_position_from_place(trl_world_body(world), (double[]){first, second},
                            world_height(world, first, second) + above, position);
    return vector_of(position);
}

trl_hit world_hit(const trl_world *world, vector origin, vector direction, uint32_t flags) {
    trl_ray ray = {0};
    vector_store(origin, ray.origin);
    vector_store(direction, ray.direction);
    trl_hit hit;
    OK(trl_world_raycast(world, 1, &ray, flags, &hit, &error));
    return hit;
}

trl_edit world_circle(trl_world *world, trl_edit_action action, double first, double second,
                      double radius, double height, double blend) {
    trl_edit_desc desc = {.struct_size = sizeof desc,
                          .action = action,
                          .points = (const double[][2]){{first, second}},
                          .point_count = 1,
                          .radius = radius,
                          .height = height,
                          .blend = blend};
    trl_edit made;
    OK(trl_world_add_edit(world, &desc, &made, &error));
    return made;
}

trl_status world_try_cube(trl_world *world, trl_model *made, trl_error *error) {
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                       2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    float corners[8][3];
    for (int k = 0; k < 8; k++)
        vector_store_floats((vector){(k & 1) - 0.5, (k >> 1 & 1) - 0.5, k >> 2}, corners[k]);
    trl_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .positions = corners,
                          .vertex_count = 8,
                          .indices = indices,
                          .index_count = COUNT_OF(indices)};
    trl_part_desc part = {
        .struct_size = sizeof part, .mesh = &mesh, .material = trl_material_default()};
    trl_model_desc desc = {.struct_size = sizeof desc, .parts = &part, .part_count = 1};
    return trl_world_add_model(world, &desc, made, error);
}

trl_model world_cube(trl_world *world) {
    trl_model made;
    OK(world_try_cube(world, &made, &error));
    return made;
}

void world_scatter_cubes(trl_world *world, double per_km2, double cull_distance) {
    trl_model cube = world_cube(world);
    trl_scatter_desc scatter = {.struct_size = sizeof scatter,
                                .models = &cube,
                                .model_count = 1,
                                .per_km2 = per_km2,
                                .cull_distance = cull_distance};
    OK(trl_world_add_scatter(world, &scatter, NULL, &error));
}

trl_view *view_of(trl_world *world, uint32_t slots, uint32_t chunks_per_update) {
    trl_view_desc desc = {sizeof desc, slots, chunks_per_update};
    trl_view *view;
    OK(trl_view_create(world, &desc, &view, &error));
    return view;
}

trl_frame frame_over(const trl_world *world, double first, double second, double above,
                     double pitch) {
    trl_frame frame = TRL_INIT(trl_frame);
    trl_camera_lens(&frame.camera, 160, 120, 60);
    trl_camera_place(&frame.camera, trl_world_body(world), (double[]){first, second},
                     world_height(world, first, second) + above, 0, pitch, 0);
    return frame;
}

const trl_plan *view_step(trl_view *view, const trl_frame *frame) {
    const trl_plan *plan;
    OK(trl_view_update(view, frame, &plan, &error));
    world_finish_jobs(view->world);
    return plan;
}

const trl_plan *view_settle(trl_view *view, trl_frame frame, size_t *made) {
    frame.settle = true;
    size_t count = 0;
    const trl_plan *plan;
    int updates = 0;
    do {
        CHECK(updates++ < 2000, "the view never settles");
        OK(trl_view_update(view, &frame, &plan, &error));
        count += plan->new_chunk_count;
    } while (!plan->settled);
    if (made)
        *made = count;
    return plan;
}

bool add_roof_area(void *user, const trl_building_face *face) {
    vector a = vector_of(face->corners[0]);
    vector twice =
        cross(subtract(vector_of(face->corners[1]), a), subtract(vector_of(face->corners[2]), a));
    *(double *)user += greater(twice.z, 0) / 2;
    return true;
}

#include "support/pictures.h"

#include "vulkan/renderer.h"

static atomic_int complaints;

static void complain(void *user, trl_log_level level, const char *message) {
    (void)user;
    if (level == TRL_LOG_ERROR && complaints++ < 5)
        fprintf(stderr, "%s\n", message);
}

static void check_silence(void) {
    CHECK(!atomic_exchange(&complaints, 0), "the validation layer objected");
}

const trl_host *complaining_host(void) {
    static const trl_host host = {.struct_size = sizeof host, .log = complain};
    return &host;
}

double mean_difference(const uint8_t *a, const uint8_t *b, size_t count) {
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += abs(a[k] - b[k]);
    return sum / (double)count;
}

void set_bounce(trl_world *world, bool bounce) {
    trl_environment e = TRL_INIT(trl_environment);
    trl_world_get_environment(world, &e);
    e.bounce = bounce;
    OK(trl_world_set_environment(world, &e, &error));
}

trl_scene *scene_of(const char *name, bool with_props) {
    trl_scene_desc desc = {.struct_size = sizeof desc,
                           .host = complaining_host(),
                           .name = name,
                           .without_props = !with_props};
    trl_scene *scene;
    OK(trl_scene_open(&desc, &scene, &error));
    set_bounce(trl_scene_world(scene), false);
    return scene;
}

trl_world *quiet_world(trl_body body, trl_relief relief, const trl_source *elevation) {
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = complaining_host(),
                           .body = body,
                           .relief = relief,
                           .seed = 1,
                           .elevation = elevation,
                           .elevation_count = elevation != NULL,
                           .threads = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    set_effects(world, false, false, false);
    return world;
}

trl_world *formula_world(trl_body body, formula *f) {
    trl_source source = formula_source(f);
    return quiet_world(body, TRL_RELIEF_NONE, &source);
}

void set_effects(trl_world *world, bool shadows, bool ocean, bool atmosphere) {
    trl_environment e = TRL_INIT(trl_environment);
    trl_environment_default(&e);
    e.shadows = shadows, e.ocean = ocean, e.atmosphere = atmosphere;
    e.bounce = false;
    OK(trl_world_set_environment(world, &e, &error));
}

void set_shadows(trl_world *world, double sun_diameter) {
    trl_environment e = TRL_INIT(trl_environment);
    trl_environment_default(&e);
    e.shadows = true;
    e.ocean = e.atmosphere = e.bounce = false;
    e.sun_diameter = sun_diameter;
    OK(trl_world_set_environment(world, &e, &error));
}

void paint_ground(trl_world *world, uint8_t grey) {
    for (trl_ground_material k = 0; k <= TRL_GROUND_SNOW; k++)
        OK(trl_world_set_ground_texture(
            world, k, &(trl_image){(const uint8_t[]){grey, grey, grey, 255}, 1, 1}, 4, &error));
}

static trl_status read_grey(void *user, const trl_window *w, void *cells, trl_error *error) {
    (void)error;
    uint8_t *bytes = cells;
    for (size_t k = 0; k < (size_t)4 * w->width * w->height; k++)
        bytes[k] = k % 4 == 3 ? 255 : *(const uint8_t *)user;
    return TRL_OK;
}

trl_world *grey_world(formula *elevation, uint8_t grey) {
    static uint8_t greys[256]; /* they outlive the world */
    greys[grey] = grey;
    const trl_source heights = elevation ? formula_source(elevation) : (trl_source){0};
    const trl_source imagery = {.struct_size = sizeof imagery,
                                .user = &greys[grey],
                                .width = 100,
                                .height = 100,
                                .read = read_grey,
                                .origin = {-5000, 5000},
                                .step = {100, -100}};
    const trl_world_desc desc = {.struct_size = sizeof desc,
                                 .host = complaining_host(),
                                 .elevation = &heights,
                                 .elevation_count = elevation != NULL,
                                 .imagery = &imagery,
                                 .imagery_count = 1,
                                 .threads = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    set_effects(world, false, false, false);
    paint_ground(world, grey);
    return world;
}

trl_renderer *renderer_of(trl_world *world, trl_renderer_desc desc) {
    trl_renderer *renderer;
    desc.struct_size = sizeof desc, desc.validate = true;
    OK(trl_renderer_create(world, &desc, &renderer, &error));
    return renderer;
}

trl_renderer *renderer_shaped_for(trl_world *world, bool software) {
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    renderer->gpu.device.info.software = software;
    return renderer;
}

void finish(trl_renderer *renderer, trl_world *world) {
    trl_renderer_destroy(renderer);
    trl_world_destroy(world);
    check_silence();
}

trl_frame shot_of(const trl_world *world, uint32_t width, uint32_t height, const double at[2],
                  double above, double heading, double pitch) {
    trl_frame frame = {.struct_size = sizeof frame, .settle = true};
    trl_camera_lens(&frame.camera, width, height, 45);
    trl_camera_place(&frame.camera, trl_world_body(world), at,
                     world_height(world, at[0], at[1]) + above, heading, pitch, 0);
    return frame;
}

static const trl_picture *draw_outputs(trl_renderer *renderer, trl_frame frame, uint32_t outputs) {
    const trl_picture *picture;
    OK(trl_renderer_render(renderer, &frame,
                           &(trl_draw){.struct_size = sizeof(trl_draw), .outputs = outputs},
                           &picture, &error));
    check_silence();
    CHECK(picture->settled || !frame.settle, "the frame did not settle");
    for (size_t k = 0; k < 3 * pixel_count(picture); k++)
        CHECK(picture->radiance[k] >= 0 && isfinite(picture->radiance[k]),
              "pixel %zu has radiance %g", k / 3, picture->radiance[k]);
    return picture;
}

const trl_picture *draw(trl_renderer *renderer, trl_frame frame) {
    return draw_outputs(renderer, frame, ALL_OUTPUTS);
}

const trl_picture *draw_surfaces(trl_renderer *renderer, trl_frame frame) {
    return draw_outputs(renderer, frame, ALL_OUTPUTS | SURFACE_OUTPUTS);
}

void set_sun(trl_frame *frame, const trl_world *world, const double at[2], double azimuth,
             double elevation) {
    trl_direction_from_angles(trl_world_body(world), at, azimuth, elevation, frame->sun);
}

trl_picture *keep(const trl_picture *p) {
    size_t count = pixel_count(p);
    trl_picture *copy = malloc(sizeof *copy + 36 * count);
    CHECK(copy, "out of memory");
    uint8_t *planes = (uint8_t *)(copy + 1);
    *copy = *p;
    copy->colour = memcpy(planes, p->colour, 4 * count);
    copy->depth = memcpy(planes + 4 * count, p->depth, 4 * count);
    copy->ids = memcpy(planes + 8 * count, p->ids, 12 * count);
    copy->radiance = memcpy(planes + 20 * count, p->radiance, 12 * count);
    copy->sunlit = p->sunlit ? memcpy(planes + 32 * count, p->sunlit, 4 * count) : NULL;
    copy->normals = NULL;
    return copy;
}

static vector unproject(const trl_camera *camera, size_t pixel, double depth) {
    size_t row = pixel / camera->width;
    double position[3];
    trl_camera_unproject(camera, (double)(pixel % camera->width), (double)row, depth, position);
    return vector_of(position);
}

vector pixel_point(const trl_camera *camera, const trl_picture *p, size_t pixel) {
    return unproject(camera, pixel, p->depth[pixel]);
}
vector pixel_normal(const trl_camera *camera, const trl_picture *p, size_t pixel) {
    basis axes = basis_of_quaternion(camera->rotation);
    return from_basis(&axes, vector_of_floats(&p->normals[3 * pixel]));
}
vector pixel_direction(const trl_camera *camera, size_t pixel) {
    return normalised(subtract(unproject(camera, pixel, 1e6), vector_of(camera->position)));
}

trl_ray pixel_ray(const trl_frame *frame, double x, double y) {
    const double pixels[2][2] = {{x, y}, {x, y}};
    double points[2][3];
    trl_lens_unproject(&frame->lens, &frame->camera, 2, pixels, (double[]){0, 1e9}, points);
    trl_ray ray = {0};
    memcpy(ray.origin, points[0], sizeof ray.origin);
    vector_store(normalised(subtract(vector_of(points[1]), vector_of(points[0]))), ray.direction);
    return ray;
}

size_t count_ids(const trl_picture *p, uint32_t first_word) {
    size_t count = 0;
    for (size_t k = 0; k < pixel_count(p); k++)
        count += p->ids[3 * k] == first_word;
    return count;
}

double agreement(const trl_picture *a, const trl_picture *b) {
    size_t same = 0;
    for (size_t k = 0; k < pixel_count(a); k++)
        same += memcmp(a->ids + 3 * k, b->ids + 3 * k, 12) == 0 &&
                !(fabsf(a->depth[k] - b->depth[k]) > 1e-3f * a->depth[k]);
    return (double)same / (double)pixel_count(a);
}

bool identical(const trl_picture *a, const trl_picture *b) {
    size_t count = pixel_count(a);
    return !memcmp(a->colour, b->colour, 4 * count) && !memcmp(a->ids, b->ids, 12 * count) &&
           !memcmp((const void *)a->depth, (const void *)b->depth, 4 * count);
}

/* An outline may be a pixel off, so rays must hit all round at twice that. */
static bool is_hole(const trl_world *world, const trl_camera *camera, const trl_picture *p,
                    size_t k) {
    size_t width = p->width;
    if (k < 2 * width || k + 2 * width >= pixel_count(p) || k % width < 2 || k % width + 2 >= width)
        return false;
    const size_t beside[4] = {k - 1, k + 1, k - width, k + width};
    bool borders_ground = false;
    for (int side = 0; side < 4; side++)
        borders_ground |= p->ids[3 * beside[side]] == TRL_ID_GROUND;
    for (int side = 0; side < 4 && borders_ground; side++)
        if (world_hit(world, vector_of(camera->position),
                      pixel_direction(camera, 2 * beside[side] - k), 0)
                .kind != TRL_HIT_GROUND)
            return false;
    return borders_ground;
}

accuracy accuracy_of(const trl_world *world, const trl_camera *camera, const trl_picture *p) {
    accuracy result = {0};
    size_t ground = 0, within = 0, stride = 1 + pixel_count(p) / 20000 * 2;
    for (size_t k = 0; k < pixel_count(p); k++) {
        const uint32_t *ids = p->ids + 3 * k;
        result.holes += ids[0] == TRL_ID_SKY && is_hole(world, camera, p, k);
        if (ids[0] != TRL_ID_GROUND || k % stride)
            continue;
        vector point = pixel_point(camera, p, k);
        double off = fabs(world_clearance(world, point));
        ground++, within += off * camera->fy / p->depth[k] <= 1;
        if (distance(point, vector_of(camera->position)) <= 5)
            result.near_pixels++, result.worst_near = greater(result.worst_near, off);
    }
    CHECK(ground, "no ground was drawn");
    result.within_pixel = (double)within / (double)ground;
    return result;
}

trl_layer add_one(trl_world *world, trl_model model, trl_transform transform) {
    trl_layer layer;
    OK(trl_world_add_props(world, model, 0, &layer, &error));
    OK(trl_world_add_instances(world, layer, 1, &transform, NULL, &error));
    return layer;
}

trl_model mesh_model(trl_world *world, const float (*positions)[3], size_t vertex_count,
                     const uint32_t *indices, size_t index_count) {
    trl_mesh_desc mesh = {.struct_size = sizeof mesh,
                          .positions = positions,
                          .vertex_count = vertex_count,
                          .indices = indices,
                          .index_count = index_count};
    trl_part_desc part = {
        .struct_size = sizeof part, .mesh = &mesh, .material = trl_material_default()};
    trl_model model;
    OK(trl_world_add_model(
        world,
        &(trl_model_desc){.struct_size = sizeof(trl_model_desc), .parts = &part, .part_count = 1},
        &model, &error));
    return model;
}

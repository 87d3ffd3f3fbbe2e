/* The renderer on a host's device. */
#include "support/stand_in.h"
#include "vulkan/renderer.h"

#define WIDTH 96
#define HEIGHT 54
#define IMAGES (TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH | TRL_OUTPUT_RADIANCE | TRL_OUTPUT_MOTION)

static const trl_draw all_images = {.struct_size = sizeof(trl_draw), .outputs = IMAGES};

static double hills(double lon, double lat) {
    return 60 * sin(lon * 900) * cos(lat * 700);
}

static trl_world *hilly_world(formula *f) {
    *f = formula_around(hills, 20, 40, 256, 0.0004);
    trl_world *world = formula_world(EARTH_BODY, f);
    set_effects(world, true, false, false);
    return world;
}

static trl_frame shot_at(const trl_world *world, double step) {
    trl_frame frame =
        shot_of(world, WIDTH, HEIGHT, (double[]){40 + step * 2e-4, 20}, 150, 3 * step, -15);
    trl_direction_from_angles(trl_world_body(world), (double[]){40, 20}, 250, 12, frame.sun);
    return frame;
}

static trl_renderer *embedded(stand_in *host, trl_world *world, trl_raster raster) {
    trl_renderer *renderer;
    stand_in_open(host, world, raster);
    OK(trl_renderer_embed(
        world, &host->lent,
        &(trl_renderer_desc){.struct_size = sizeof(trl_renderer_desc), .chunks_per_update = 64},
        &renderer, &error));
    watch.submits_and_waits = 0;
    return renderer;
}

static void close_all(stand_in *host, trl_renderer *renderer, trl_world *world) {
    OK(commands_wait(&host->ring, host->ring.serial, &error));
    trl_renderer_destroy(renderer);
    assert_int_equal(watch.submits_and_waits, 0);
    stand_in_close(host);
    finish(NULL, world);
}

static allocation fetch(stand_in *host, trl_target target) {
    return stand_in_fetch(host, target.image, target.format, WIDTH, HEIGHT, 1);
}

static double from_half(uint16_t bits) {
    return bits >> 10 ? ldexp(1024 + (bits & 1023), (bits >> 10) - 25) : ldexp(bits, -24);
}

/* Where a camera sees a world position. */
static vector seen_by(const trl_camera *c, vector position) {
    basis axes = basis_of_quaternion(c->rotation);
    vector p = into_basis(&axes, subtract(position, vector_of(c->position)));
    return (vector){c->fx * p.x / p.z + c->cx, c->fy * p.y / p.z + c->cy, p.z};
}

static void check_images(const allocation images[4], const trl_picture *own, const trl_camera *now,
                         const trl_camera *before, const double terms[2]) {
    const float *depth = (const float *)images[1].mapped, *motion = (const float *)images[3].mapped;
    assert_memory_equal(images[0].mapped, own->colour, 4 * pixel_count(own));
    size_t sky = count_ids(own, TRL_ID_SKY);
    assert_true(sky > 100 && sky < pixel_count(own) / 2);
    for (size_t k = 0; k < pixel_count(own); k++) {
        bool ground = own->ids[3 * k] != TRL_ID_SKY;
        NEAR(depth[k], lesser(1, terms[0] + (ground ? terms[1] / own->depth[k] : 0)), 2e-7);
        NEAR(from_half(((const uint16_t *)images[2].mapped)[4 * k + 1]), own->radiance[3 * k + 1],
             1e-3 * own->radiance[3 * k + 1] + 1e-7);
        vector point = ground ? pixel_point(now, own, k)
                              : add_scaled(vector_of(now->position), pixel_direction(now, k), 1e11),
               moved = subtract(seen_by(before, point), seen_by(now, point));
        NEAR(motion[2 * k], moved.x, 0.002);
        NEAR(motion[2 * k + 1], moved.y, 0.002);
    }
}

static void draw_beside_its_own_device(trl_raster raster) {
    formula f;
    stand_in host;
    trl_world *world = hilly_world(&f);
    trl_renderer *renderer = embedded(&host, world, raster);
    const trl_recorded *recorded = NULL;
    /* Three frames are in flight while the ground streams in, and the size changes under them. */
    for (int step = 0; step < 7; step++) {
        trl_frame frame = shot_at(world, step);
        frame.settle = false, frame.camera.width += (uint32_t)step % 2 * 8;
        trl_recording recording = stand_in_begin(&host);
        OK(trl_renderer_record(renderer, &frame, &all_images, &recording, &recorded, &error));
        OK(commands_submit(&host.ring, &error));
        assert_int_equal(recorded->finished != NULL, step >= TRL_FRAMES_IN_FLIGHT);
        assert_true(!recorded->finished ||
                    (recorded->finished->width == WIDTH + (uint32_t)(step + 1) % 2 * 8 &&
                     recorded->finished->chunks));
    }
    assert_int_equal(recorded->picture->compute_raster, raster == TRL_RASTER_AUTO);

    trl_frame frame = shot_at(world, 8), before = shot_at(world, 7);
    trl_draw moving = all_images;
    moving.previous = &before.camera;
    trl_recording recording = stand_in_begin(&host);
    const double near = 2, far = 3000;
    recording.depth[0] = far / (far - near), recording.depth[1] = -near * far / (far - near);
    OK(trl_renderer_record(renderer, &frame, &moving, &recording, &recorded, &error));
    assert_true(recorded->picture->settled);
    allocation images[4] = {fetch(&host, recorded->colour), fetch(&host, recorded->depth),
                            fetch(&host, recorded->radiance), fetch(&host, recorded->motion)};
    stand_in_run(&host);
    trl_renderer *own = renderer_of(world, (trl_renderer_desc){.raster = raster});
    check_images(images, draw(own, frame), &frame.camera, &before.camera, recording.depth);
    for (int k = 0; k < 4; k++)
        allocation_free(&host.d, &images[k]);
    finish(own, NULL);
    close_all(&host, renderer, world);
}

TEST(a_hosts_images_match_the_renderers_own_in_compute) {
    draw_beside_its_own_device(TRL_RASTER_AUTO);
}

TEST(a_hosts_images_match_the_renderers_own_in_hardware) {
    draw_beside_its_own_device(TRL_RASTER_HARDWARE);
}

/* As the header tells a host to. `point` is from the maps' origin. */
static bool lit_by_maps(const trl_shadow_maps *maps, const float *texels, vector point) {
    uint32_t k = 0;
    while (k < maps->count &&
           distance(point, vector_of_floats(maps->cascades[k].centre)) >= maps->cascades[k].radius)
        k++;
    CHECK(k < maps->count, "no cascade holds the point");
    const trl_mat4 *m = &maps->cascades[k].matrix;
    vector clip = add(from_basis(&(basis){vector_of_floats(m->m[0]), vector_of_floats(m->m[1]),
                                          vector_of_floats(m->m[2])},
                                 point),
                      vector_of_floats(m->m[3]));
    size_t x = (size_t)((clip.x + 1) / 2 * maps->side), y = (size_t)((clip.y + 1) / 2 * maps->side);
    return texels[((size_t)k * maps->side + y) * maps->side + x] <= clip.z;
}

TEST(the_shadow_maps_shade_a_hosts_points_as_rays_do_and_take_its_casters) {
    formula f;
    stand_in host;
    trl_world *world = hilly_world(&f);
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_AUTO);
    trl_frame frame = shot_at(world, 0);
    const trl_recorded *recorded;
    trl_recording recording = stand_in_begin(&host);
    recording.nearest_object = 1;
    OK(trl_renderer_record_geometry(renderer, &frame, &all_images, &recording, &recorded, &error));
    trl_shadow_maps maps = *recorded->shadows;
    assert_true(maps.cascades[0].radius < 20);
    allocation texels =
        stand_in_fetch(&host, maps.image, VK_FORMAT_D32_SFLOAT, maps.side, maps.side, maps.count);
    /* The host roofs over everything. */
    commands_barrier(&host.ring);
    VkImageSubresourceRange all = whole_image(&(image_shape){.format = VK_FORMAT_D32_SFLOAT});
    ((PFN_vkCmdClearDepthStencilImage)host.d.vk.GetDeviceProcAddr(
        host.d.handle, "vkCmdClearDepthStencilImage"))(recording.commands, maps.image,
                                                       VK_IMAGE_LAYOUT_GENERAL,
                                                       &(VkClearDepthStencilValue){1, 0}, 1, &all);
    FAILS(trl_renderer_record(renderer, &frame, NULL, &recording, &recorded, &error),
          TRL_ERROR_ARGUMENT, "no shading yet");
    OK(trl_renderer_record_shading(renderer, recording.commands, &error));
    allocation radiance = fetch(&host, recorded->radiance);
    stand_in_run(&host);

    size_t counts[2] = {0}, bright = 0;
    vector eye = vector_of(maps.origin), sun = vector_of(frame.sun), up = normalised(eye);
    for (size_t k = (size_t)WIDTH * HEIGHT / 2; k < (size_t)WIDTH * HEIGHT; k += 3) {
        vector point = add_scaled(
            vector_of(world_hit(world, eye, pixel_direction(&frame.camera, k), 0).position), up, 6);
        bool above = world_hit(world, add_scaled(point, up, 5), sun, 0).kind == TRL_HIT_NOTHING,
             below = world_hit(world, add_scaled(point, up, -5), sun, 0).kind == TRL_HIT_NOTHING;
        CHECK(above != below ||
                  lit_by_maps(&maps, (const float *)texels.mapped, subtract(point, eye)) == above,
              "at pixel %zu", k);
        counts[above] += above == below;
        /* The sky alone cannot light grass this much. */
        const uint16_t *light = (const uint16_t *)radiance.mapped + 4 * k;
        bright += from_half(light[1]) > 0.035;
    }
    CHECK(counts[0] > 50 && counts[1] > 50, "%zu points are shaded and %zu lit", counts[0],
          counts[1]);
    assert_int_equal(bright, 0);
    allocation_free(&host.d, &texels), allocation_free(&host.d, &radiance);
    close_all(&host, renderer, world);
}

#define SUNLIT_POINTS 600

/* Points around and above the ground in view, from the eye. */
static void choose_points(const trl_world *world, const trl_camera *camera, trl_light_probe *to) {
    uint64_t random = 8;
    vector eye = vector_of(camera->position);
    for (size_t k = 0; k < SUNLIT_POINTS; k++) {
        size_t pixel = (size_t)(random_between(&random, 0.5, 1) * WIDTH * HEIGHT);
        vector ground =
            vector_of(world_hit(world, eye, pixel_direction(camera, pixel), 0).position);
        vector point = add_scaled(ground, normalised(eye), random_between(&random, 2, 40));
        to[k] = (trl_light_probe){0};
        vector_store_floats(subtract(point, eye), to[k].position);
    }
}

static void copy_buffer(stand_in *host, const allocation *from, const allocation *to) {
    commands_barrier(&host->ring);
    host->d.vk.CmdCopyBuffer(host->ring.commands, from->buffer, to->buffer, 1,
                             &(VkBufferCopy){.size = from->size});
}

/* Copies the points to the first of `on_device`. The second has room for the answers. */
static trl_light_probes_desc lend_points(stand_in *host, const allocation *points,
                                         const allocation *answers, allocation on_device[2]) {
    OK(allocate_buffer(&host->d, points->size, MEMORY_DEVICE, &on_device[0], &error));
    OK(allocate_buffer(&host->d, answers->size, MEMORY_DEVICE, &on_device[1], &error));
    copy_buffer(host, points, &on_device[0]);
    return (trl_light_probes_desc){.struct_size = sizeof(trl_light_probes_desc),
                                   .commands = host->ring.commands,
                                   .points = on_device[0].address,
                                   .count = (uint32_t)(points->size / sizeof(trl_light_probe))};
}

/* `shares` is host memory. */
static void find_shares(stand_in *host, trl_renderer *renderer, const allocation *points,
                        const allocation *shares) {
    allocation on_device[2];
    trl_light_probes_desc asked = lend_points(host, points, shares, on_device);
    asked.shares = on_device[1].address;
    asked.points += 4;
    FAILS(trl_renderer_record_light_probes(renderer, &asked, &error), TRL_ERROR_ARGUMENT, "of 16");
    asked.points = on_device[0].address;
    OK(trl_renderer_record_light_probes(renderer, &asked, &error));
    copy_buffer(host, &on_device[1], shares);
    OK(trl_renderer_record_shading(renderer, asked.commands, &error));
    FAILS(trl_renderer_record_light_probes(renderer, &asked, &error), TRL_ERROR_ARGUMENT,
          "geometry");
    stand_in_run(host);
    allocation_free(&host->d, &on_device[0]);
    allocation_free(&host->d, &on_device[1]);
}

static void check_shares(const trl_world *world, const trl_frame *frame,
                         const trl_light_probe *points, const float *shares) {
    vector eye = vector_of(frame->camera.position);
    size_t counts[TRL_HIT_PROP + 1] = {0};
    for (size_t k = 0; k < SUNLIT_POINTS; k++) {
        vector point = add(eye, vector_of_floats(points[k].position));
        basis around = {.z = vector_of(frame->sun), .x = perpendicular(vector_of(frame->sun))};
        around.y = cross(around.z, around.x);
        trl_hit_kind kinds[4];
        for (int corner = 0; corner < 4; corner++) {
            vector aside =
                from_basis(&around, (vector){corner & 1 ? 6 : -6, corner & 2 ? 6 : -6, 0});
            kinds[corner] = world_hit(world, add(point, aside), around.z, TRL_RAY_PROPS).kind;
        }
        if (kinds[0] != kinds[1] || kinds[0] != kinds[2] || kinds[0] != kinds[3])
            continue;
        NEAR(shares[k], kinds[0] == TRL_HIT_NOTHING, 0.1);
        counts[kinds[0]]++;
    }
    CHECK(counts[TRL_HIT_NOTHING] > 30 && counts[TRL_HIT_GROUND] > 30 && counts[TRL_HIT_PROP] > 3,
          "%zu are lit, %zu behind ground and %zu behind the prop", counts[TRL_HIT_NOTHING],
          counts[TRL_HIT_GROUND], counts[TRL_HIT_PROP]);
}

TEST(a_hosts_points_get_the_sun_that_rays_find_with_or_without_ground_in_the_maps) {
    for (int path = 0; path < 4; path++) {
        formula f;
        stand_in host;
        trl_world *world = hilly_world(&f);
        add_one(world, world_cube(world),
                trl_transform_from_place(&EARTH_BODY, (double[]){40.002, 19.998}, 30, 0, 90));
        trl_renderer *renderer = embedded(&host, world, path & 1);
        trl_frame frame = shot_at(world, 0);
        allocation points;
        allocation shares;
        OK(allocate_buffer(&host.d, SUNLIT_POINTS * sizeof(trl_light_probe), MEMORY_UPLOAD, &points,
                           &error));
        OK(allocate_buffer(&host.d, SUNLIT_POINTS * sizeof(float), MEMORY_READBACK, &shares,
                           &error));
        choose_points(world, &frame.camera, (trl_light_probe *)points.mapped);
        const trl_recorded *recorded;
        trl_recording recording = stand_in_begin(&host);
        recording.maps_without_ground = path & 2;
        OK(trl_renderer_record_geometry(renderer, &frame, NULL, &recording, &recorded, &error));
        find_shares(&host, renderer, &points, &shares);
        check_shares(world, &frame, (trl_light_probe *)points.mapped, (float *)shares.mapped);
        allocation_free(&host.d, &points);
        allocation_free(&host.d, &shares);
        close_all(&host, renderer, world);
    }
}

#define GREY 128
#define GREY_ALBEDO 0.2159 /* the same, made linear */

/* Under broken clouds, in fog, with a lamp that is bright enough to tell by day. */
static trl_world *foggy_plain(void) {
    trl_world *world = grey_world(NULL, GREY);
    set_effects(world, true, false, true);
    const trl_weather weather = {.struct_size = sizeof weather,
                                 .clouds = {{.cover = 0.5, .base = 600, .top = 1200}},
                                 .visibility = 3000,
                                 .fog_top = 200};
    OK(trl_world_set_weather(world, &weather, &error));
    trl_light_group group;
    OK(trl_world_add_light_group(world, 0, &group, &error));
    const trl_light lamp = {.position = {0, 300, 400}, .candela = 3e9F, .range = 2000};
    OK(trl_world_set_lights(world, group, 1, &lamp, &error));
    return world;
}

/* As the header tells a host to, for level ground. */
static double matte_radiance(const trl_light_sample *light, int channel) {
    double falling =
        light->direct[channel] * greater(light->direction[2], 0) + light->ambient[channel];
    return GREY_ALBEDO * falling * light->transmittance[channel] + light->inscatter[channel];
}

/* Each pixel's point on the plain. */
static void choose_ground(const trl_camera *camera, trl_light_probe *to) {
    for (size_t k = 0; k < (size_t)WIDTH * HEIGHT; k++) {
        vector along = pixel_direction(camera, k);
        to[k] = (trl_light_probe){.normal = {0, 0, 1}};
        vector_store_floats(add_scaled((vector){0}, along, -camera->position[2] / along.z),
                            to[k].position);
    }
}

static void check_lights(const trl_light_sample *lights, const uint16_t *radiance) {
    const size_t count = (size_t)WIDTH * HEIGHT;
    double mean_error = 0;
    size_t shaded = 0;
    for (size_t k = 0; k < count; k++) {
        for (int channel = 0; channel < 3; channel++) {
            double drawn = from_half(radiance[4 * k + (size_t)channel]);
            mean_error +=
                fabs(matte_radiance(&lights[k], channel) / drawn - 1) / (3 * (double)count);
        }
        shaded += lights[k].cloud_transmittance < 0.5;
    }
    CHECK(mean_error < 0.015, "the light is off by %g of itself", mean_error);
    CHECK(shaded > count / 5 && shaded < count * 4 / 5, "clouds shade %zu points", shaded);
}

TEST(a_hosts_matte_paint_looks_like_the_ground_under_fog_and_clouds) {
    const double at[2] = {0, 0};
    const uint32_t count = WIDTH * HEIGHT;
    stand_in host;
    trl_world *world = foggy_plain();
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_AUTO);
    allocation points;
    allocation lights;
    OK(allocate_buffer(&host.d, count * sizeof(trl_light_probe), MEMORY_UPLOAD, &points, &error));
    OK(allocate_buffer(&host.d, count * sizeof(trl_light_sample), MEMORY_READBACK, &lights,
                       &error));
    for (int is_over_clouds = 0; is_over_clouds < 2; is_over_clouds++) {
        trl_frame frame = shot_of(world, WIDTH, HEIGHT, at, is_over_clouds ? 3000 : 350, 0,
                                  is_over_clouds ? -90 : -35);
        set_sun(&frame, world, at, 120, 40);
        choose_ground(&frame.camera, (trl_light_probe *)points.mapped);
        const trl_recorded *recorded;
        trl_recording recording = stand_in_begin(&host);
        OK(trl_renderer_record_geometry(renderer, &frame, &all_images, &recording, &recorded,
                                        &error));
        allocation on_device[2];
        trl_light_probes_desc asked = lend_points(&host, &points, &lights, on_device);
        asked.lights = on_device[1].address + 4;
        FAILS(trl_renderer_record_light_probes(renderer, &asked, &error), TRL_ERROR_ARGUMENT,
              "of 16");
        asked.lights = on_device[1].address;
        OK(trl_renderer_record_light_probes(renderer, &asked, &error));
        copy_buffer(&host, &on_device[1], &lights);
        OK(trl_renderer_record_shading(renderer, asked.commands, &error));
        allocation radiance = fetch(&host, recorded->radiance);
        stand_in_run(&host);
        check_lights((const trl_light_sample *)lights.mapped, (const uint16_t *)radiance.mapped);
        allocation_free(&host.d, &radiance);
        allocation_free(&host.d, &on_device[0]);
        allocation_free(&host.d, &on_device[1]);
    }
    allocation_free(&host.d, &points);
    allocation_free(&host.d, &lights);
    close_all(&host, renderer, world);
}

#define FLYING_POINTS 60

/* Places a cube some way toward the sun from a point. */
static void add_parasol(trl_world *world, trl_layer layer, vector point, vector sun, double side) {
    vector foot = add_scaled(point, sun, 6 * side);
    trl_transform cube = trl_transform_from_place(&FLAT_BODY, (double[]){foot.x, foot.y},
                                                  foot.z - side / 2, 0, side);
    OK(trl_world_add_instances(world, layer, 1, &cube, NULL, &error));
}

/* Most of the cubes shade nothing that the renderer itself draws. */
static void check_points_in_the_air(trl_world *world, const trl_frame *frame, double nearest,
                                    double farthest) {
    bool is_parallel = frame->lens.kind == TRL_LENS_ORTHOGRAPHIC;
    trl_layer layer;
    OK(trl_world_add_props(world, world_cube(world), 0, &layer, &error));
    uint64_t random = 5;
    trl_ray rays[FLYING_POINTS];
    vector points[FLYING_POINTS];
    for (size_t k = 0; k < FLYING_POINTS; k++) {
        double x = random_between(&random, 0, WIDTH);
        rays[k] = pixel_ray(frame, x, random_between(&random, 0, HEIGHT));
        double range = nearest * pow(farthest / nearest, random_between(&random, 0, 1));
        points[k] = add_scaled(vector_of(rays[k].origin), vector_of(rays[k].direction), range);
        add_parasol(world, layer, points[k], vector_of(frame->sun), is_parallel ? 8 : range / 16);
    }

    stand_in host;
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_AUTO);
    const trl_recorded *recorded;
    trl_recording recording = stand_in_begin(&host);
    recording.nearest_object = nearest;
    OK(trl_renderer_record(renderer, frame, NULL, &recording, &recorded, &error));
    const trl_shadow_maps *maps = recorded->shadows;
    allocation texels = stand_in_fetch(&host, maps->image, VK_FORMAT_D32_SFLOAT, maps->side,
                                       maps->side, maps->count);
    stand_in_run(&host);
    size_t in_view = 0;
    for (size_t k = 0; k < FLYING_POINTS; k++) {
        vector start = vector_of(rays[k].origin);
        trl_hit seen = world_hit(world, start, vector_of(rays[k].direction), TRL_RAY_PROPS);
        if (seen.kind != TRL_HIT_NOTHING && seen.distance < distance(start, points[k]))
            continue;
        vector from_eye = subtract(points[k], vector_of(maps->origin));
        CHECK(!lit_by_maps(maps, (const float *)texels.mapped, from_eye), "point %zu is lit", k);
        in_view++;
    }
    assert_true(in_view > FLYING_POINTS / 2);
    allocation_free(&host.d, &texels);
    close_all(&host, renderer, world);
}

TEST(the_maps_hold_what_shades_any_point_before_the_ground_or_the_sky) {
    const double at[2] = {0, 0};
    for (int is_parallel = 0; is_parallel < 2; is_parallel++) {
        trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
        set_shadows(world, 0);
        trl_frame frame = shot_of(world, WIDTH, HEIGHT, at, 400, 0, is_parallel ? -50 : 15);
        set_sun(&frame, world, at, 70, 25);
        if (is_parallel) {
            frame.lens.kind = TRL_LENS_ORTHOGRAPHIC;
            frame.camera.fx = 1;
            frame.camera.fy = 1;
        }
        check_points_in_the_air(world, &frame, is_parallel ? 100 : 3, is_parallel ? 450 : 1500);
    }
}

TEST(with_parallel_rays_a_hosts_depth_is_linear) {
    stand_in host;
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_AUTO);
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, (double[]){0, 0}, 300, 0, -90);
    frame.lens.kind = TRL_LENS_ORTHOGRAPHIC;
    const trl_recorded *recorded;
    trl_recording recording = stand_in_begin(&host);
    recording.depth[0] = 1;
    recording.depth[1] = -1 / 1000.0;
    OK(trl_renderer_record(renderer, &frame, &all_images, &recording, &recorded, &error));
    allocation depth = fetch(&host, recorded->depth);
    stand_in_run(&host);
    NEAR(((const float *)depth.mapped)[WIDTH], 0.7, 1e-6);
    allocation_free(&host.d, &depth);
    close_all(&host, renderer, world);
}

TEST(a_curved_lens_is_refused_on_a_device_that_has_only_the_hardware_rasteriser) {
    stand_in host;
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_HARDWARE);
    trl_frame frame = shot_at(world, 0);
    frame.lens.kind = TRL_LENS_FISHEYE;
    const trl_recorded *recorded;
    trl_recording recording = stand_in_begin(&host);
    FAILS(trl_renderer_record(renderer, &frame, NULL, &recording, &recorded, &error),
          TRL_ERROR_DEVICE, "lens");
    commands_abandon(&host.ring);
    close_all(&host, renderer, world);
}

TEST(a_dropped_frame_leaves_no_trace) {
    formula f;
    stand_in host;
    trl_world *world = hilly_world(&f);
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_AUTO),
                 *own = renderer_of(world, COMPUTE);
    trl_frame frame = shot_at(world, 0);
    const trl_recorded *recorded;
    trl_recording recording = stand_in_begin(&host);
    OK(trl_renderer_record(renderer, &frame, &all_images, &recording, &recorded, &error));
    commands_abandon(&host.ring);
    trl_renderer_drop_frame(renderer);
    recording = stand_in_begin(&host);
    OK(trl_renderer_record(renderer, &frame, &all_images, &recording, &recorded, &error));
    assert_null(recorded->finished);
    allocation colour = fetch(&host, recorded->colour);
    stand_in_run(&host);
    assert_memory_equal(colour.mapped, draw(own, frame)->colour, (size_t)4 * WIDTH * HEIGHT);
    allocation_free(&host.d, &colour);

    FAILS(trl_renderer_submit(renderer, &frame, NULL, &error), TRL_ERROR_ARGUMENT,
          "trl_renderer_record");
    FAILS(trl_renderer_record(own, &frame, NULL, &recording, &recorded, &error), TRL_ERROR_ARGUMENT,
          "trl_renderer_embed");
    FAILS(trl_renderer_record_shading(renderer, recording.commands, &error), TRL_ERROR_ARGUMENT,
          "geometry");
    recording.slot = TRL_FRAMES_IN_FLIGHT;
    FAILS(trl_renderer_record(renderer, &frame, NULL, &recording, &recorded, &error),
          TRL_ERROR_ARGUMENT, "slot");
    finish(own, NULL);
    close_all(&host, renderer, world);
}

static trl_status record_one(stand_in *host, trl_renderer *renderer, trl_frame frame,
                             trl_recorded *copy) {
    const trl_recorded *recorded;
    trl_recording recording = stand_in_begin(host);
    trl_status status =
        trl_renderer_record(renderer, &frame, &all_images, &recording, &recorded, NULL);
    if (status == TRL_OK)
        *copy = *recorded;
    return status;
}

TEST(a_dropped_or_refused_frame_costs_none_of_the_loaded_ground) {
    formula f;
    stand_in host;
    trl_world *world = hilly_world(&f);
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_AUTO),
                 *own = renderer_of(world, COMPUTE);
    trl_frame frame = shot_at(world, 30), bad = frame;
    trl_recorded recorded = {0};
    assert_int_equal(record_one(&host, renderer, shot_at(world, 0), &recorded), TRL_OK);
    stand_in_run(&host);
    CHECK(record_one(&host, renderer, frame, &recorded) == TRL_OK, "the frame was refused");
    uint32_t carried = recorded.picture->chunks_realized;
    commands_abandon(&host.ring);
    trl_renderer_drop_frame(renderer);
    bad.pixel_error = -1;
    assert_int_equal(record_one(&host, renderer, bad, &recorded), TRL_ERROR_ARGUMENT);
    stand_in_run(&host);

    assert_int_equal(record_one(&host, renderer, frame, &recorded), TRL_OK);
    assert_true(carried > 0 && recorded.picture->chunks_realized == carried);
    allocation colour = fetch(&host, recorded.colour);
    stand_in_run(&host);
    assert_memory_equal(colour.mapped, draw(own, frame)->colour, (size_t)4 * WIDTH * HEIGHT);
    allocation_free(&host.d, &colour);
    finish(own, NULL);
    close_all(&host, renderer, world);
}

TEST(old_targets_last_into_the_next_frame_and_go_even_if_a_slot_falls_out_of_use) {
    stand_in host;
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = embedded(&host, world, TRL_RASTER_AUTO);
    trl_target last = {0};
    allocation copies[12] = {0};
    for (uint32_t step = 0; step < COUNT_OF(copies); step++) {
        const trl_recorded *recorded;
        trl_frame frame = shot_of(world, WIDTH + step, HEIGHT, (double[]){0, 0}, 1e6, 0, -90);
        trl_recording recording = stand_in_begin(&host);
        recording.slot = step < 3 ? step : (step + 1) % 2;
        OK(commands_wait(&host.ring, step < 3 ? 0 : step - 1, &error));
        if (step)
            copies[step] = fetch(&host, last);
        OK(trl_renderer_record(renderer, &frame, NULL, &recording, &recorded, &error));
        last = recorded->colour;
        OK(commands_submit(&host.ring, &error));
        CHECK(step < 6 || renderer->gpu.commands.trash.count <= 12, "%zu are not freed",
              renderer->gpu.commands.trash.count);
    }
    OK(commands_wait(&host.ring, host.ring.serial, &error));
    for (size_t k = 0; k < COUNT_OF(copies); k++)
        allocation_free(&host.d, &copies[k]);
    close_all(&host, renderer, world);
}

TEST(a_missing_feature_is_named) {
    stand_in host;
    trl_renderer *renderer = NULL;
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    stand_in_open(&host, world, TRL_RASTER_AUTO);
    trl_renderer_desc hardware = {.struct_size = sizeof hardware, .raster = TRL_RASTER_HARDWARE};
    FAILS(trl_renderer_embed(world, &host.lent, &hardware, &renderer, &error), TRL_ERROR_DEVICE,
          "was made without geometryShader");
    size_t count = 0;
    for (const trl_vulkan_feature *feature; (feature = trl_vulkan_feature_at(count)); count++) {
        void *holder = feature->type == host.features.core.sType ? (void *)&host.features.core
                                                                 : &host.features.v12;
        VkBool32 *flag = (VkBool32 *)((char *)holder + feature->offset);
        if (feature->use == TRL_FEATURE_HARDWARE_RASTER)
            continue;
        *flag = VK_FALSE;
        FAILS(trl_renderer_embed(world, &host.lent, NULL, &renderer, &error), TRL_ERROR_DEVICE,
              feature->name);
        *flag = VK_TRUE;
    }
    assert_int_equal(count, 5);

    /* The struct of the extension that a feature came from serves as well. */
    VkPhysicalDeviceBufferDeviceAddressFeatures older = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES,
        .bufferDeviceAddress = VK_TRUE};
    host.features.v12.bufferDeviceAddress = VK_FALSE, host.features.v13.pNext = &older;
    watch.submits_and_waits = 0;
    OK(trl_renderer_embed(world, &host.lent, NULL, &renderer, &error));
    close_all(&host, renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hosts_images_match_the_renderers_own_in_compute),
        cmocka_unit_test(a_hosts_images_match_the_renderers_own_in_hardware),
        cmocka_unit_test(the_shadow_maps_shade_a_hosts_points_as_rays_do_and_take_its_casters),
        cmocka_unit_test(
            a_hosts_points_get_the_sun_that_rays_find_with_or_without_ground_in_the_maps),
        cmocka_unit_test(a_hosts_matte_paint_looks_like_the_ground_under_fog_and_clouds),
        cmocka_unit_test(
            a_curved_lens_is_refused_on_a_device_that_has_only_the_hardware_rasteriser),
        cmocka_unit_test(the_maps_hold_what_shades_any_point_before_the_ground_or_the_sky),
        cmocka_unit_test(with_parallel_rays_a_hosts_depth_is_linear),
        cmocka_unit_test(a_dropped_frame_leaves_no_trace),
        cmocka_unit_test(a_dropped_or_refused_frame_costs_none_of_the_loaded_ground),
        cmocka_unit_test(
            old_targets_last_into_the_next_frame_and_go_even_if_a_slot_falls_out_of_use),
        cmocka_unit_test(a_missing_feature_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

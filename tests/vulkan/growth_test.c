/* Buffers that grow under a moving camera keep what they hold. */
#include "support/stand_in.h"
#include "vulkan/renderer.h"

#define WIDTH 96
#define HEIGHT 54
#define FIELD_METRES 900

static trl_frame streaming(trl_frame frame) {
    frame.settle = false;
    return frame;
}

/* A square of cubes, in a layer of its own. */
static void add_field(trl_world *world, trl_model cube, double east, double north, size_t count) {
    trl_transform *transforms = calloc(count, sizeof *transforms);
    assert_non_null(transforms);
    uint64_t random = count;
    for (size_t k = 0; k < count; k++) {
        double at[2] = {east + random_between(&random, 0, FIELD_METRES),
                        north + random_between(&random, 0, FIELD_METRES)};
        transforms[k] = trl_transform_from_place(&FLAT_BODY, at, 0, 0, 0.5);
    }
    trl_layer layer;
    OK(trl_world_add_props(world, cube, 0, &layer, &error));
    OK(trl_world_add_instances(world, layer, count, transforms, NULL, &error));
    free(transforms);
}

static void check_against_a_fresh_renderer(trl_world *world, trl_renderer *used, trl_frame frame) {
    trl_renderer *fresh = renderer_of(world, COMPUTE);
    const trl_picture *p = draw(used, frame);
    assert_true(p->instances_drawn > 100);
    assert_true(identical(p, draw(fresh, frame)));
    finish(fresh, NULL);
}

TEST(only_the_new_instances_are_sent_when_their_buffer_grows) {
    const size_t each = 20000;
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model cube = world_cube(world);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, (double[]){400, 0}, 10, 0, -10);
    add_field(world, cube, 0, 0, each);
    draw(renderer, frame);
    int growths = 0;
    for (int field = 1; field < 6; field++) {
        uint64_t before = renderer->caches.instances.heap.buffer.held.size;
        add_field(world, cube, 0, 20.0 * field, each);
        const trl_picture *p = draw(renderer, streaming(frame));
        CHECK(p->uploaded_bytes < each * INSTANCE_BYTES * 5 / 4, "field %d sent %llu bytes", field,
              (unsigned long long)p->uploaded_bytes);
        growths += renderer->caches.instances.heap.buffer.held.size > before;
    }
    assert_true(growths >= 2);
    check_against_a_fresh_renderer(world, renderer, frame);
    finish(renderer, world);
}

TEST(under_a_cap_instances_out_of_view_give_way_before_the_ground) {
    const uint64_t cap = 48 * MEBIBYTE;
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model cube = world_cube(world);
    trl_renderer *renderer = renderer_of(world, (trl_renderer_desc){.memory = cap});
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, (double[]){400, 0}, 10, 0, -10);
    add_field(world, cube, 0, 0, 20000);
    uint32_t chunks = draw(renderer, frame)->chunks;
    uint32_t slots = renderer->caches.pool.slots;

    /* Behind the camera, and too many to fit beside the pool. */
    const size_t many = 400000;
    assert_true(memory_needed(&renderer->gpu.memory) + many * INSTANCE_BYTES > cap);
    add_field(world, cube, 0, -3000, many);
    const trl_picture *p = draw(renderer, streaming(frame));
    assert_true(!p->overflowed && p->gpu_memory_bytes <= cap);
    assert_true(p->chunks >= chunks);
    assert_int_equal(renderer->caches.pool.slots, slots);
    finish(renderer, world);
}

static _Thread_local bool is_frames_thread;
static atomic_int large_allocations[2]; /* on a worker, and on that thread */
static PFN_vkAllocateMemory real_allocate;

static VkResult counted_allocate(VkDevice d, const VkMemoryAllocateInfo *info,
                                 const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory) {
    if (info->allocationSize >= SMALLEST_ORDER)
        large_allocations[is_frames_thread]++;
    return real_allocate(d, info, callbacks, memory);
}

static void count_large_allocations(trl_renderer *renderer) {
    is_frames_thread = true;
    large_allocations[0] = 0;
    large_allocations[1] = 0;
    real_allocate = renderer->gpu.device.vk.AllocateMemory;
    renderer->gpu.device.vk.AllocateMemory = counted_allocate;
}

TEST(a_moving_cameras_instances_grow_into_memory_that_a_worker_made) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_model cube = world_cube(world);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, (double[]){400, 0}, 10, 0, -10);
    add_field(world, cube, 0, 0, 20000);
    add_field(world, cube, 0, -3000, 60000);
    for (int k = 0; k < 4; k++) {
        draw(renderer, streaming(frame));
        world_finish_jobs(world);
    }
    const gpu_buffer *heap = &renderer->caches.instances.heap.buffer;
    uint64_t before = heap->held.size;
    count_large_allocations(renderer);
    for (int field = 0; heap->held.size < 2 * before; field++) {
        add_field(world, cube, 0, -4000 - 20.0 * field, 15000);
        draw(renderer, streaming(frame));
        world_finish_jobs(world);
    }
    assert_true(large_allocations[0] >= 2);
    assert_int_equal(large_allocations[1], 0);
    check_against_a_fresh_renderer(world, renderer, frame);
    finish(renderer, world);
}

static double hills(double lon, double lat) {
    return 60 * sin(lon * 900) * cos(lat * 700);
}

TEST(a_stills_pool_grows_for_a_moving_camera_with_no_wait_and_keeps_its_chunks) {
    formula f = formula_around(hills, 20, 40, 256, 0.0004);
    trl_world *world = formula_world(EARTH_BODY, &f);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, (double[]){40, 20}, 150, 0, -15);
    frame.pixel_error = 0.5;
    trl_picture *wanted = keep(draw(renderer, frame));
    uint32_t slots = renderer->caches.pool.slots;
    count_large_allocations(renderer);
    for (int k = 0; k < 2; k++) {
        draw(renderer, streaming(frame));
        world_finish_jobs(world);
    }
    assert_true(renderer->caches.pool.slots > slots);
    assert_true(large_allocations[0] > 0);
    assert_int_equal(large_allocations[1], 0);
    const trl_picture *p = draw(renderer, frame);
    assert_int_equal(p->chunks_realized, 0);
    assert_true(identical(p, wanted));
    free(wanted);
    finish(renderer, world);
}

/* Its host takes the workers' tasks, and runs none of them. */
typedef struct busy_host {
    void (*task)(void *argument);
    void *argument;
    int waiting;
} busy_host;

static bool hold_task(void *user, void (*task)(void *argument), void *argument) {
    busy_host *host = user;
    *host = (busy_host){task, argument, host->waiting + 1};
    return true;
}

TEST(with_workers_that_never_come_old_buffers_are_freed_and_orders_are_taken_back) {
    busy_host busy = {0};
    trl_host host = {.struct_size = sizeof host, .user = &busy, .start_task = hold_task};
    trl_world_desc desc = {.struct_size = sizeof desc, .host = &host};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    set_effects(world, false, false, false);
    trl_renderer *renderer;
    OK(trl_renderer_create(world, NULL, &renderer, &error));
    trl_frame frame;
    for (uint32_t k = 0; k < 12; k++) {
        frame = shot_of(world, 760 + k % 2 * 8, 720, (double[]){0, 0}, 10, 0, 80);
        draw(renderer, frame);
    }
    assert_true(renderer->gpu.commands.trash_bytes < 2 * SMALLEST_ORDER);
    draw(renderer, streaming(frame));
    assert_true(renderer->slots_ordered > 0);
    trl_renderer_destroy(renderer);
    for (; busy.waiting; busy.waiting--)
        busy.task(busy.argument);
    trl_world_destroy(world);
}

static trl_recorded record(stand_in *host, trl_renderer *renderer, trl_frame frame) {
    const trl_recorded *recorded;
    trl_recording recording = stand_in_begin(host);
    OK(trl_renderer_record(renderer, &frame, NULL, &recording, &recorded, &error));
    return *recorded;
}

/* Gives the chunks that a frame has to make again, after one that asked for a larger pool. */
static uint32_t remade_on_a_hosts_device(bool drops_the_copy) {
    formula f = formula_around(hills, 20, 40, 256, 0.0004);
    trl_world *world = formula_world(EARTH_BODY, &f);
    set_effects(world, true, false, false);
    stand_in host;
    trl_renderer *renderer;
    stand_in_open(&host, world, TRL_RASTER_AUTO);
    OK(trl_renderer_embed(world, &host.lent, NULL, &renderer, &error));
    watch.submits_and_waits = 0;
    trl_frame frame = shot_of(world, WIDTH, HEIGHT, (double[]){40, 20}, 150, 0, -15);
    record(&host, renderer, frame);
    stand_in_run(&host);
    uint32_t slots = renderer->caches.pool.slots;

    trl_frame large = shot_of(world, 640, 400, (double[]){40, 20}, 150, 0, -15);
    record(&host, renderer, streaming(large));
    assert_true(renderer->caches.pool.slots > slots);
    if (drops_the_copy) {
        commands_abandon(&host.ring);
        trl_renderer_drop_frame(renderer);
    } else {
        stand_in_run(&host);
    }

    /* What the large frame asked for is taken in first, so that only what was lost is counted. */
    world_finish_jobs(world);
    trl_recorded again = record(&host, renderer, frame);
    uint32_t remade = again.picture->chunks_realized;
    allocation colour =
        stand_in_fetch(&host, again.colour.image, again.colour.format, WIDTH, HEIGHT, 1);
    stand_in_run(&host);
    assert_int_equal(watch.submits_and_waits, 0);
    trl_renderer *own = renderer_of(world, COMPUTE);
    assert_memory_equal(colour.mapped, draw(own, frame)->colour, (size_t)4 * WIDTH * HEIGHT);

    allocation_free(&host.d, &colour);
    trl_renderer_destroy(renderer);
    stand_in_close(&host);
    finish(own, world);
    return remade;
}

TEST(a_hosts_pool_keeps_its_chunks_as_it_grows) {
    assert_int_equal(remade_on_a_hosts_device(false), 0);
}

TEST(a_hosts_pool_is_filled_again_if_the_frame_that_copies_it_is_dropped) {
    assert_true(remade_on_a_hosts_device(true) > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_new_instances_are_sent_when_their_buffer_grows),
        cmocka_unit_test(under_a_cap_instances_out_of_view_give_way_before_the_ground),
        cmocka_unit_test(a_moving_cameras_instances_grow_into_memory_that_a_worker_made),
        cmocka_unit_test(a_stills_pool_grows_for_a_moving_camera_with_no_wait_and_keeps_its_chunks),
        cmocka_unit_test(
            with_workers_that_never_come_old_buffers_are_freed_and_orders_are_taken_back),
        cmocka_unit_test(a_hosts_pool_keeps_its_chunks_as_it_grows),
        cmocka_unit_test(a_hosts_pool_is_filled_again_if_the_frame_that_copies_it_is_dropped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

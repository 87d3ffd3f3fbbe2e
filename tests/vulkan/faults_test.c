/* A driver that runs out of memory, or loses its device. The validation layer reports any object
 * that is left when a device is destroyed. */
#include "support/stand_in.h"
#include "vulkan/gpu/device_choice.h"
#include "vulkan/renderer.h"

static trl_frame small_shot(const trl_world *world, uint32_t width) {
    return shot_of(world, width, 16, (double[]){10, 10}, 1e5, 0, -60);
}

TEST(each_call_that_runs_out_of_memory_is_an_error_and_the_next_frame_is_whole) {
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = small_shot(world, 24), larger = small_shot(world, 200);
    trl_picture *wanted = keep(draw(renderer, frame));
    watch_functions(&renderer->gpu.device.vk);
    watch.failure = VK_ERROR_OUT_OF_DEVICE_MEMORY, watch.queue_only = false;
    int failures = 0;
    /* The larger frame needs new buffers, a read-back for depth, and at first a new shader. */
    for (trl_status status = TRL_ERROR_MEMORY; status != TRL_OK;) {
        const trl_picture *picture;
        trl_error error;
        watch.countdown = ++failures;
        status = trl_renderer_render(
            renderer, &larger,
            &(trl_draw){.struct_size = sizeof(trl_draw), .outputs = TRL_OUTPUT_DEPTH}, &picture,
            &error);
        CHECK(watch.countdown
                  ? status == TRL_OK
                  : status == TRL_ERROR_MEMORY && strstr(error.message, "out of memory"),
              "call %d gave status %d", failures, status);
        watch.countdown = 0;
        CHECK(identical(draw(renderer, frame), wanted), "after call %d failed", failures);
    }
    CHECK(failures > 15, "only %d calls", failures);
    free(wanted);
    finish(renderer, world);
}

TEST(each_call_that_fails_while_a_renderer_is_made_or_first_records_leaves_nothing) {
    stand_in host;
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    stand_in_open(&host, world, TRL_RASTER_AUTO);
    watch.failure = VK_ERROR_OUT_OF_HOST_MEMORY, watch.queue_only = false;
    trl_renderer *renderer = NULL;
    int failures = 0;
    while (!renderer) {
        watch.countdown = ++failures;
        trl_status status = trl_renderer_embed(world, &host.lent, NULL, &renderer, NULL);
        assert_int_equal(status, watch.countdown ? TRL_OK : TRL_ERROR_MEMORY);
    }
    CHECK(failures > 15, "only %d calls", failures);
    /* What was made is kept, so each try gets a little further. The host submits every one. */
    trl_frame frame = small_shot(world, 24);
    failures = 0;
    watch.spare_shaders = true;
    for (trl_status status = TRL_ERROR_MEMORY; status != TRL_OK; failures++) {
        const trl_recorded *recorded;
        trl_recording recording = stand_in_begin(&host);
        watch.countdown = 1 + failures % 13;
        status = trl_renderer_record(renderer, &frame, NULL, &recording, &recorded, NULL);
        CHECK((status == TRL_OK || status == TRL_ERROR_MEMORY) && failures < 500,
              "try %d gave status %d", failures, status);
        OK(commands_submit(&host.ring, &error));
    }
    watch.countdown = 0;
    watch.spare_shaders = false;
    CHECK(failures > 15, "only %d tries", failures);
    OK(commands_wait(&host.ring, host.ring.serial, &error));
    trl_renderer_destroy(renderer);
    stand_in_close(&host);
    finish(NULL, world);
}

TEST(a_lost_device_is_an_error_from_then_on_and_teardown_finishes) {
    /* It is lost at the second frame's submit, and then at the wait for the first. */
    for (int call = 1; call <= 2; call++) {
        trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
        trl_renderer *renderer = renderer_of(world, COMPUTE);
        trl_frame frame = small_shot(world, 24);
        const trl_picture *picture;
        draw(renderer, frame);
        OK(trl_renderer_submit(renderer, &frame, NULL, &error));
        watch_functions(&renderer->gpu.device.vk);
        watch.failure = VK_ERROR_DEVICE_LOST, watch.queue_only = true, watch.countdown = call;
        assert_int_equal(trl_renderer_submit(renderer, &frame, NULL, NULL),
                         call == 1 ? TRL_ERROR_DEVICE_LOST : TRL_OK);
        FAILS(trl_renderer_receive(renderer, &picture, &error), TRL_ERROR_DEVICE_LOST, "lost");
        FAILS(trl_renderer_submit(renderer, &frame, NULL, &error), TRL_ERROR_DEVICE_LOST, "lost");
        finish(renderer, world);
    }
}

TEST(samples_are_submitted_four_at_a_time_and_a_failure_among_them_costs_no_ground) {
    enum { SAMPLES = 24 };
    const trl_draw many = {.struct_size = sizeof many, .outputs = ALL_OUTPUTS, .samples = SAMPLES};
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = small_shot(world, 24);
    const trl_picture *p;
    OK(trl_renderer_render(renderer, &frame, &many, &p, &error));
    trl_picture *wanted = keep(p);
    uint64_t before = renderer->gpu.commands.serial;
    OK(trl_renderer_render(renderer, &frame, &many, &p, &error));
    assert_int_equal(renderer->gpu.commands.serial - before, SAMPLES / 4);
    finish(renderer, NULL);

    /* By the fifth submission, the staging memory of the frame's chunks has been used again. */
    renderer = renderer_of(world, COMPUTE);
    watch_functions(&renderer->gpu.device.vk);
    watch.failure = VK_ERROR_OUT_OF_HOST_MEMORY;
    watch.queue_only = true;
    watch.countdown = 7;
    FAILS(trl_renderer_render(renderer, &frame, &many, &p, &error), TRL_ERROR_MEMORY, "memory");
    OK(trl_renderer_render(renderer, &frame, &many, &p, &error));
    assert_true(identical(p, wanted));
    free(wanted);
    finish(renderer, world);
}

/* A machine with an old GPU, and then the real device posing as a software driver. */
static device real_device;
static char old_gpu;
static char warning[512];

static VkResult list_both(VkInstance instance, uint32_t *count, VkPhysicalDevice *all) {
    (void)instance;
    *count = 2;
    all[0] = (VkPhysicalDevice)&old_gpu;
    all[1] = real_device.physical;
    return VK_SUCCESS;
}

static void properties_of_either(VkPhysicalDevice physical,
                                 VkPhysicalDeviceProperties *properties) {
    real_device.vk.GetPhysicalDeviceProperties(real_device.physical, properties);
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (physical == real_device.physical)
        return;
    properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    properties->apiVersion = VK_API_VERSION_1_1;
    snprintf(properties->deviceName, sizeof properties->deviceName, "The old GPU");
}

static void memory_of_either(VkPhysicalDevice physical, VkPhysicalDeviceMemoryProperties *memory) {
    (void)physical;
    *memory = real_device.memory;
}

static void keep_warning(void *user, trl_log_level level, const char *message) {
    (void)user;
    if (level == TRL_LOG_WARNING)
        snprintf(warning, sizeof warning, "%s", message);
}

TEST(a_refused_gpu_is_named_when_a_software_driver_takes_over) {
    const trl_host host = {.struct_size = sizeof host, .log = keep_warning};
    OK(device_open(&real_device, &host, &(device_desc){0}, &error));
    device d = real_device;
    d.vk.EnumeratePhysicalDevices = list_both;
    d.vk.GetPhysicalDeviceProperties = properties_of_either;
    d.vk.GetPhysicalDeviceMemoryProperties = memory_of_either;
    warning[0] = 0;
    OK(device_choose(&d, &(device_desc){.choose_gpu = true, .gpu = 1}, &error));
    assert_string_equal(warning, "");
    OK(device_choose(&d, &(device_desc){0}, &error));
    CHECK(strstr(warning, "The old GPU lacks Vulkan 1.3"), "it said: %s", warning);
    assert_ptr_equal(d.physical, real_device.physical);
    device_close(&real_device);
}

static trl_status out_of_budget(void *user, const trl_window *window, void *cells,
                                trl_error *error) {
    (void)user;
    (void)cells;
    if (window->level > 0) {
        memset(cells, 0, sizeof(float) * window->width * window->height);
        return TRL_OK;
    }
    snprintf(error->message, sizeof error->message, "the tile quota is spent");
    return TRL_ERROR_BUDGET;
}

TEST(a_source_that_is_over_its_own_budget_is_not_taken_for_a_small_pool) {
    formula f = formula_around(NULL, 0, 0, 1 << 15, 1);
    f.levels = 8;
    trl_source source = formula_source(&f);
    source.read = out_of_budget;
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, &source);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = {.struct_size = sizeof frame, .settle = true};
    trl_camera_lens(&frame.camera, 64, 36, 45);
    trl_camera_place(&frame.camera, &FLAT_BODY, (double[]){0, 0}, 2, 0, -30, 0);
    const trl_picture *p;
    FAILS(trl_renderer_render(renderer, &frame, NULL, &p, &error), TRL_ERROR_BUDGET, "quota");
    finish(renderer, world);
}

static size_t cached_bytes(const device *d, const char *folder, char *file, size_t size) {
    pipeline_cache cache = {0};
    OK(pipeline_cache_open(&cache, d, folder, &error));
    size_t loaded = cache.loaded_size;
    snprintf(file, size, "%s", cache.file);
    pipeline_cache_close(&cache, d);
    return loaded;
}

TEST(the_pipeline_cache_is_kept_and_a_damaged_one_is_not_given_to_the_driver) {
    stand_in host;
    char folder[] = "/tmp/terrella-cache-XXXXXX", name[256];
    trl_world *world = quiet_world(EARTH_BODY, TRL_RELIEF_NONE, NULL);
    stand_in_open(&host, world, TRL_RASTER_AUTO);
    assert_non_null(mkdtemp(folder));
    finish(renderer_of(world, (trl_renderer_desc){.cache_folder = folder}), NULL);
    assert_true(cached_bytes(&host.d, folder, name, sizeof name) >= 32);
    FILE *file = fopen(name, "r+b");
    CHECK(file && fputc(0x55, file) != EOF && fclose(file) == 0, "cannot change %s", name);
    assert_int_equal(cached_bytes(&host.d, folder, name, sizeof name), 0);
    assert_true(cached_bytes(&host.d, folder, name, sizeof name) >= 32);
    assert_true(remove(name) == 0 && remove(folder) == 0);
    assert_int_equal(cached_bytes(&host.d, folder, name, sizeof name), 0);
    stand_in_close(&host);
    finish(NULL, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_that_runs_out_of_memory_is_an_error_and_the_next_frame_is_whole),
        cmocka_unit_test(
            each_call_that_fails_while_a_renderer_is_made_or_first_records_leaves_nothing),
        cmocka_unit_test(a_lost_device_is_an_error_from_then_on_and_teardown_finishes),
        cmocka_unit_test(
            samples_are_submitted_four_at_a_time_and_a_failure_among_them_costs_no_ground),
        cmocka_unit_test(a_refused_gpu_is_named_when_a_software_driver_takes_over),
        cmocka_unit_test(a_source_that_is_over_its_own_budget_is_not_taken_for_a_small_pool),
        cmocka_unit_test(the_pipeline_cache_is_kept_and_a_damaged_one_is_not_given_to_the_driver)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

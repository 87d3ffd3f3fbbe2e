/* Where the recorder places barriers. The validation layer cannot see a buffer that is reached by
 * address, so it would miss most that are lacking. */
#include "support/pictures.h"
#include "vulkan/renderer.h"

/* What was recorded: F for a fill, and | for a barrier. */
static char commands[1 << 12];
static vulkan_functions real;

static void note(char command) {
    size_t length = strlen(commands);
    CHECK(length + 1 < sizeof commands, "too many commands");
    commands[length] = command;
    commands[length + 1] = 0;
}

static void noted_fill(VkCommandBuffer c, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                       uint32_t word) {
    note('F');
    real.CmdFillBuffer(c, buffer, offset, size, word);
}

static void noted_barrier(VkCommandBuffer c, VkPipelineStageFlags from, VkPipelineStageFlags to,
                          VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier *memory,
                          uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                          uint32_t image_count, const VkImageMemoryBarrier *images) {
    note('|');
    real.CmdPipelineBarrier(c, from, to, flags, count, memory, buffer_count, buffers, image_count,
                            images);
}

static void start_noting(trl_renderer *renderer) {
    vulkan_functions *vk = &renderer->gpu.device.vk;
    real = *vk;
    vk->CmdFillBuffer = noted_fill;
    vk->CmdPipelineBarrier = noted_barrier;
    commands[0] = 0;
}

static trl_frame small_shot(const trl_world *world) {
    return shot_of(world, 24, 16, (double[]){0, 0}, 2, 0, -10);
}

/* Records a script: F fills a word of its own, D dispatches no groups, T takes the time, ( and )
 * are record_alongside and record_in_turn, and H hands over to a host and takes back. */
static const char *recorded_for(trl_renderer *renderer, const char *script) {
    gpu *g = &renderer->gpu;
    recorder to;
    OK(commands_open(&g->commands, &error));
    OK(recorder_begin(&to, g, 0, &renderer->flights.slots[0].timer, &error));
    commands[0] = 0;
    for (size_t k = 0; script[k]; k++) {
        if (script[k] == 'F')
            record_fill(&to, &renderer->own.raster.counters, k * sizeof(uint32_t), sizeof(uint32_t),
                        0);
        if (script[k] == 'D')
            OK(record_dispatch(&to, (shader){0}, NO_PUSH, groups_of(0), &error));
        if (script[k] == 'T')
            record_time(&to, TRL_PASS_UPLOAD);
        if (script[k] == '(')
            record_alongside(&to);
        if (script[k] == '&')
            record_next_alongside(&to);
        if (script[k] == ')')
            record_in_turn(&to);
        if (script[k] == 'H') {
            recorder_hand_over(&to);
            recorder_take_back(&to, g->commands.commands);
        }
    }
    OK(recorder_submit(&to, TRL_PASS_READBACK, &error));
    OK(commands_wait(&g->commands, g->commands.serial, &error));
    return commands;
}

TEST(work_is_fenced_from_earlier_work_unless_it_says_otherwise) {
    /* Every submission ends with a barrier. */
    const char *const cases[][2] = {{"FFF", "F|F|F|"},      {"F(FFF)F", "F|FFF|F|"},
                                    {"(FF)(FF)", "FF|FF|"}, {"F(F(FF)F)", "F|FFFF|"},
                                    {"F(DF)", "F|F|"},      {"F()F", "F|F|"},
                                    {"FDTDF", "F|F|"},      {"FHF", "F||F|"},
                                    {"FF&FF", "F|FF|F|"},   {"F&(FF)F", "FFF|F|"}};
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    draw(renderer, small_shot(world));
    start_noting(renderer);
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        assert_string_equal(recorded_for(renderer, cases[k][0]), cases[k][1]);
    finish(renderer, world);
}

/* Writes the script: F fills a word of its own, and ( and ) are as above. */
static void write_script(trl_renderer *renderer, const char *text, size_t number, script *notes) {
    gpu *g = &renderer->gpu;
    recorder to;
    OK(descriptors_take(&g->descriptors, &g->commands, &notes->set, &error));
    recorder_begin_script(&to, g, NULL, 0, notes);
    for (size_t k = 0; text[k]; k++) {
        if (text[k] == 'F')
            record_fill(&to, &renderer->own.raster.counters, (8 * number + k) * sizeof(uint32_t),
                        sizeof(uint32_t), 0);
        if (text[k] == '(')
            record_alongside(&to);
        if (text[k] == ')')
            record_in_turn(&to);
    }
}

TEST(scripts_that_are_played_together_share_their_barriers_and_lose_none) {
    const char *const texts[] = {"FF", "(FF)FF", "", "F(FFF)"};
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    draw(renderer, small_shot(world));
    gpu *g = &renderer->gpu;
    recorder to;
    OK(commands_open(&g->commands, &error));
    OK(recorder_begin(&to, g, 0, NULL, &error));
    start_noting(renderer);
    script notes[COUNT_OF(texts)] = {0};
    script *all[COUNT_OF(texts)];
    for (size_t k = 0; k < COUNT_OF(texts); k++) {
        all[k] = &notes[k];
        write_script(renderer, texts[k], k, all[k]);
    }
    assert_string_equal(commands, "");
    OK(scripts_play(all, COUNT_OF(all), &to, &error));
    OK(recorder_submit(&to, TRL_PASS_READBACK, &error));
    assert_string_equal(commands, "FFFF|FFFFF|F|");
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        ARRAY_FREE(g->device.host, &notes[k].commands);
    finish(renderer, world);
}

/* Otherwise the tests would prove nothing of the runs that users make. */
TEST(validation_changes_no_barrier) {
    trl_world *world = quiet_world(FLAT_BODY, TRL_RELIEF_NONE, NULL);
    static const uint8_t pixels[16][16][4];
    OK(trl_world_set_ground_texture(world, TRL_GROUND_SOIL, &(trl_image){pixels[0][0], 16, 16}, 1,
                                    &error));
    char with_validation[sizeof commands];
    for (int validate = 1; validate >= 0; validate--) {
        trl_renderer_desc desc = {.struct_size = sizeof desc, .validate = validate};
        trl_renderer *renderer;
        OK(trl_renderer_create(world, &desc, &renderer, &error));
        start_noting(renderer);
        draw(renderer, small_shot(world));
        if (validate)
            memcpy(with_validation, commands, sizeof commands);
        finish(renderer, validate ? NULL : world);
    }
    assert_non_null(strstr(commands, "|F|"));
    assert_string_equal(commands, with_validation);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_is_fenced_from_earlier_work_unless_it_says_otherwise),
        cmocka_unit_test(scripts_that_are_played_together_share_their_barriers_and_lose_none),
        cmocka_unit_test(validation_changes_no_barrier)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

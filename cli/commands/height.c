/* terrella height: the ground at each point of a table. */
#include "commands/commands.h"

#include "commands/rows.h"

#include <stdio.h>

static void print_ground(const trl_body *body, const double at[2], const trl_ground *ground) {
    print_place(body, at);
    printf(",%.4f,%.4f,%.6f,%.6f,%.6f,%d\n", ground->height, ground->slope, ground->normal[0],
           ground->normal[1], ground->normal[2], ground->hole);
}

static trl_status answer(const command_options *options, const trl_world *world,
                         const trl_row *rows, size_t count, trl_error *error) {
    (void)options;
    static double at[MAX_BATCH_ROWS][2];
    static trl_ground ground[MAX_BATCH_ROWS];
    for (size_t k = 0; k < count; k++)
        memcpy(at[k], rows[k].at, sizeof at[k]);
    TRY(trl_world_ground(world, count, (const double(*)[2])at, ground, error));
    for (size_t k = 0; k < count; k++)
        print_ground(trl_world_body(world), at[k], &ground[k]);
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    row_query query = {
        .kind = TRL_TABLE_POINTS,
        .columns_before_place = "",
        .columns_after_place = ",height,slope,normal_x,normal_y,normal_z,hole",
        .answer = answer,
    };
    return answer_rows(options, &query, error);
}

const command_desc height_command = {
    .name = "height",
    .arguments = "[SCENE] [--points F.csv]",
    .summary = "Print the ground's height, slope and normal at points",
    .example = "echo 45.5,-96.3 | terrella height earthlike",
    .flags = FLAGS_SCENE | FLAGS_HEIGHT,
    .max_names = 1,
    .run = run,
};

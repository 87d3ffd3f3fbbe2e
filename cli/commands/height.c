/* terrella height: the ground at each point of a table. */
#include "commands/commands.h"

#include "base/host.h"
#include "commands/rows.h"
#include "common/console.h"
#include "common/places.h"

#include <stdio.h>

static void print_header(const command_options *options, const trl_body *body) {
    (void)options;
    printf("%s,height,slope,normal_x,normal_y,normal_z,hole\n", place_columns(body));
}

static void print_ground(const trl_body *body, const double at[2], const trl_ground *ground) {
    print_place(body, at);
    printf(",%.4f,%.4f,%.6f,%.6f,%.6f,%d\n", ground->height, ground->slope, ground->normal[0],
           ground->normal[1], ground->normal[2], ground->hole);
}

static bool has_data_if_swapped(const trl_world *world, const double at[2]) {
    const double swapped[][2] = {{at[1], at[0]}};
    trl_ground ground;
    /* It fails if the longitude would be no latitude. */
    return trl_world_ground(world, 1, swapped, &ground, NULL) == TRL_OK && !ground.missing;
}

static void warn_of_missing_data(const trl_world *world, const trl_row *row, double height) {
    const char *advice = "terrella info shows what they cover";
    if (has_data_if_swapped(world, row->at))
        advice = is_globe(trl_world_body(world))
                     ? "it would lie inside with latitude and longitude swapped"
                     : "it would lie inside with x and y swapped";
    host_log(console_host(), TRL_LOG_WARNING,
             "line %zu: %.10g,%.10g is outside every elevation raster, so the ground is taken to "
             "be at %.10g there, and at any other such place; %s",
             row->line, row->at[0], row->at[1], height, advice);
}

static trl_status answer(const command_options *options, const trl_world *world,
                         const trl_row *rows, size_t count, trl_error *error) {
    (void)options;
    static double at[MAX_BATCH_ROWS][2];
    static trl_ground ground[MAX_BATCH_ROWS];
    for (size_t k = 0; k < count; k++)
        memcpy(at[k], rows[k].at, sizeof at[k]);
    TRY(trl_world_ground(world, count, (const double(*)[2])at, ground, error));
    static bool warned;
    for (size_t k = 0; k < count; k++) {
        print_ground(trl_world_body(world), at[k], &ground[k]);
        if (ground[k].missing && !warned)
            warn_of_missing_data(world, &rows[k], ground[k].height);
        warned |= ground[k].missing;
    }
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    row_query query = {
        .kind = TRL_TABLE_POINTS,
        .print_header = print_header,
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
    .max_names = MAX_NAMES,
    .run = run,
};

/* terrella raycast: where each ray of a table first hits. */
#include "commands/commands.h"

#include "commands/rows.h"

#include <inttypes.h>
#include <stdio.h>

#define GROUND_COLUMNS ",height,normal_x,normal_y,normal_z"
#define PROP_COLUMNS ",layer,id"

/* A miss leaves every column empty. */
static void print_hit(const trl_body *body, const trl_hit *hit) {
    if (hit->kind == TRL_HIT_NOTHING) {
        fputs(",,,,,,", stdout);
        return;
    }
    double at[2];
    double height = trl_place_from_position(body, hit->position, at);
    printf("%.4f,", hit->distance);
    print_place(body, at);
    printf(",%.4f,%.6f,%.6f,%.6f", height, hit->normal[0], hit->normal[1], hit->normal[2]);
}

static void print_prop(const trl_hit *hit) {
    if (hit->kind == TRL_HIT_PROP)
        printf(",%" PRIu32 ",%" PRIu64, hit->layer, hit->id);
    else
        fputs(",,", stdout);
}

static trl_status answer(const command_options *options, const trl_world *world,
                         const trl_row *rows, size_t count, trl_error *error) {
    static trl_ray rays[MAX_BATCH_ROWS];
    static trl_hit hits[MAX_BATCH_ROWS];
    const trl_body *body = trl_world_body(world);
    for (size_t k = 0; k < count; k++) {
        const trl_row *row = &rows[k];
        trl_position_from_place(body, row->at, row->alt, rays[k].origin);
        trl_direction_from_angles(body, row->at, row->heading, row->pitch, rays[k].direction);
    }
    TRY(trl_world_raycast(world, count, rays, options->props ? TRL_RAY_PROPS : 0, hits, error));
    for (size_t k = 0; k < count; k++) {
        print_hit(body, &hits[k]);
        if (options->props)
            print_prop(&hits[k]);
        putchar('\n');
    }
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    row_query query = {
        .kind = TRL_TABLE_RAYS,
        .columns_before_place = "distance,",
        .columns_after_place = options->props ? GROUND_COLUMNS PROP_COLUMNS : GROUND_COLUMNS,
        .answer = answer,
    };
    return answer_rows(options, &query, error);
}

const command_desc raycast_command = {
    .name = "raycast",
    .arguments = "[SCENE] [--rays F.csv] [--props]",
    .summary = "Print where rays first hit the ground",
    .example = "echo 45.5,-96.3,9000,90,-20 | terrella raycast earthlike",
    .flags = FLAGS_SCENE | FLAGS_RAYCAST,
    .max_names = 1,
    .run = run,
};

/* terrella height */
#include "common/cli.h"

static trl_status answer(const options *o, const trl_world *world, const trl_row *rows,
                         size_t count, trl_error *error) {
    (void)o;
    static double at[ROW_BATCH][2];
    static trl_ground ground[ROW_BATCH];
    for (size_t k = 0; k < count; k++)
        memcpy(at[k], rows[k].at, sizeof at[k]);
    TRY(trl_world_ground(world, count, (const double(*)[2])at, ground, error));
    for (size_t k = 0; k < count; k++) {
        const trl_ground *g = &ground[k];
        print_place(trl_world_body(world), at[k]);
        printf(",%.4f,%.4f,%.6f,%.6f,%.6f,%d\n", g->height, g->slope, g->normal[0], g->normal[1],
               g->normal[2], g->hole);
    }
    return TRL_OK;
}

static trl_status run(const options *o, trl_error *error) {
    return answer_rows(
        o,
        &(row_query){TRL_TABLE_POINTS, "", ",height,slope,normal_x,normal_y,normal_z,hole", answer},
        error);
}

const command height_command = {"height",
                                "[SCENE] [--points F.csv]",
                                "Print the ground's height, slope and normal at points",
                                "echo 45.5,-96.3 | terrella height earthlike",
                                FLAGS_SCENE | FLAGS_HEIGHT,
                                1,
                                run};

/* terrella raycast */
#include "common/cli.h"

#include <inttypes.h>

static void print_hit(const trl_body *body, const trl_hit *hit, bool props) {
    if (hit->kind == TRL_HIT_NOTHING) {
        puts(props ? ",,,,,,,," : ",,,,,,");
        return;
    }
    double at[2], height = trl_place_from_position(body, hit->position, at);
    printf("%.4f,", hit->distance);
    print_place(body, at);
    printf(",%.4f,%.6f,%.6f,%.6f", height, hit->normal[0], hit->normal[1], hit->normal[2]);
    if (hit->kind == TRL_HIT_PROP)
        printf(",%" PRIu32 ",%" PRIu64 "\n", hit->layer, hit->id);
    else
        puts(props ? ",," : "");
}

static trl_status answer(const options *o, const trl_world *world, const trl_row *rows,
                         size_t count, trl_error *error) {
    static trl_ray rays[ROW_BATCH];
    static trl_hit hits[ROW_BATCH];
    const trl_body *body = trl_world_body(world);
    for (size_t k = 0; k < count; k++) {
        trl_position_from_place(body, rows[k].at, rows[k].alt, rays[k].origin);
        trl_direction_from_angles(body, rows[k].at, rows[k].heading, rows[k].pitch,
                                  rays[k].direction);
    }
    TRY(trl_world_raycast(world, count, rays, o->props ? TRL_RAY_PROPS : 0, hits, error));
    for (size_t k = 0; k < count; k++)
        print_hit(body, &hits[k], o->props);
    return TRL_OK;
}

static trl_status run(const options *o, trl_error *error) {
    const char *columns = o->props ? ",height,normal_x,normal_y,normal_z,layer,id"
                                   : ",height,normal_x,normal_y,normal_z";
    return answer_rows(o, &(row_query){TRL_TABLE_RAYS, "distance,", columns, answer}, error);
}

const command raycast_command = {"raycast",
                                 "[SCENE] [--rays F.csv] [--props]",
                                 "Print where rays first hit the ground",
                                 "echo 45.5,-96.3,9000,90,-20 | terrella raycast earthlike",
                                 FLAGS_SCENE | FLAGS_RAYCAST,
                                 1,
                                 run};

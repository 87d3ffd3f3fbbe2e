/* Streaming a table through a query, a batch at a time. */
#include "common/cli.h"

/* The rows before a bad one are still answered. */
static trl_status pump(trl_table *table, const row_query *query, const trl_world *world,
                       const options *o, trl_row *rows, trl_error *error) {
    for (size_t count = 0;;) {
        const trl_row *row;
        trl_error unreadable;
        trl_status status = trl_table_next(table, &row, &unreadable);
        if (row)
            rows[count++] = *row;
        if (row && count < ROW_BATCH && trl_table_ready(table))
            continue;
        TRY(query->answer(o, world, rows, count, error));
        TRY(finish_output(error));
        count = 0;
        if (status != TRL_OK)
            *error = unreadable;
        if (!row)
            return status;
    }
}

trl_status answer_rows(const options *o, const row_query *query, trl_error *error) {
    trl_scene *scene = NULL;
    trl_table *table = NULL;
    trl_row *rows = calloc(ROW_BATCH, sizeof *rows);
    trl_status status = rows ? open_scene(o, o->props ? FOR_PROPS : FOR_GROUND, &scene, error)
                             : out_of_memory(error);
    const trl_world *world = status == TRL_OK ? trl_scene_world(scene) : NULL;
    trl_table_desc desc = {sizeof desc, console_host(), table_file(o), query->kind,
                           world ? trl_world_body(world) : NULL};
    if (status == TRL_OK)
        status = trl_table_open(&desc, &table, error);
    if (status == TRL_OK) {
        printf("%s%s%s\n", query->before_place, place_columns(trl_world_body(world)),
               query->after_place);
        status = pump(table, query, world, o, rows, error);
    }
    trl_table_close(table);
    trl_scene_close(scene);
    free(rows);
    return status;
}

#include "commands/rows.h"

#include "base/status.h"
#include "common/console.h"
#include "common/places.h"
#include "common/setup.h"

#include <stdio.h>

const char *place_columns(const trl_body *body) {
    return is_globe(body) ? "lat,lon" : "x,y";
}

/* Both forms resolve about a tenth of a millimetre. */
void print_place(const trl_body *body, const double at[2]) {
    printf(is_globe(body) ? "%.9f,%.9f" : "%.4f,%.4f", at[0], at[1]);
}

typedef struct row_batch {
    trl_row rows[MAX_BATCH_ROWS];
    size_t count;
    bool is_last; /* the table ended, or its next row could not be read */
} row_batch;

/* Reads until the batch is full, or the next row has yet to arrive. If it fails, the batch holds
 * the rows before the bad one. */
static trl_status read_batch(trl_table *table, row_batch *batch, trl_error *error) {
    batch->count = 0;
    do {
        const trl_row *row;
        trl_status status = trl_table_next(table, &row, error);
        batch->is_last = row == NULL;
        if (!row)
            return status;
        batch->rows[batch->count++] = *row;
    } while (batch->count < MAX_BATCH_ROWS && trl_table_ready(table));
    return TRL_OK;
}

static trl_status answer_table(const command_options *options, const row_query *query,
                               const trl_world *world, trl_table *table, trl_error *error) {
    query->print_header(options, trl_world_body(world));
    static row_batch batch;
    do {
        trl_error read_error;
        trl_status read_status = read_batch(table, &batch, &read_error);
        TRY(query->answer(options, world, batch.rows, batch.count, error));
        TRY(flush_standard_output(error));
        if (read_status != TRL_OK)
            return error_copy(error, &read_error);
    } while (!batch.is_last);
    return TRL_OK;
}

trl_status answer_rows(const command_options *options, const row_query *query, trl_error *error) {
    trl_scene *scene;
    TRY(open_scene(options, query->needs_props ? FOR_PROPS : FOR_GROUND, &scene, error));
    const trl_world *world = trl_scene_world(scene);

    trl_table_desc desc = {
        .struct_size = sizeof desc,
        .host = console_host(),
        .file = table_file(options),
        .kind = query->kind,
        .body = trl_world_body(world),
    };
    trl_table *table = NULL;
    trl_status status = trl_table_open(&desc, &table, error);
    if (status == TRL_OK)
        status = answer_table(options, query, world, table, error);
    trl_table_close(table);
    trl_scene_close(scene);
    return status;
}

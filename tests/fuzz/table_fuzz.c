/* Tables of every kind, their numbers, and the frames of a path. The first byte picks the kind and
 * the body. */
#include "fuzz.h"

#include <terrella/io.h>

#include <math.h>
#include <string.h>

static void read_table(const trl_table_desc *desc) {
    trl_table *table = NULL;
    trl_error error;
    trl_status status = trl_table_open(desc, &table, &error);
    size_t line = 0;
    for (const trl_row *row; status == TRL_OK; line = row->line) {
        status = trl_table_next(table, &row, &error);
        if (!row)
            break;
        REQUIRE(row->line > line);
        REQUIRE(isfinite(row->at[0] + row->at[1]) || isfinite(row->rotation[0]));
        REQUIRE(desc->body->radius == 0 || !(fabs(row->at[0]) > 90));
    }
    REQUIRE(status == TRL_OK || (strstr(error.message, "table.csv: line ")));
    trl_table_close(table);
}

static void follow_path(const trl_world *world, const char *file) {
    trl_path *path;
    if (trl_path_open(world, &(trl_path_desc){sizeof(trl_path_desc), .file = file}, &path, NULL) !=
        TRL_OK)
        return;
    for (size_t k = 0; k < trl_path_frames(path); k += trl_path_frames(path) / 16 + 1) {
        trl_frame frame = TRL_INIT(trl_frame);
        if (trl_path_frame(path, k, &frame, NULL, NULL) != TRL_OK)
            continue;
        for (int c = 0; c < 3; c++)
            REQUIRE(isfinite(frame.camera.position[c] + frame.camera.rotation[c] + frame.sun[c]));
    }
    trl_path_close(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static trl_world *worlds[2];
    if (!size)
        return 0;
    int flat = bytes[0] >> 2 & 1;
    trl_world_desc world = {sizeof world, .body = {flat ? 0 : TRL_EARTH_RADIUS, 0}};
    if (!worlds[flat])
        REQUIRE(trl_world_create(&world, &worlds[flat], NULL) == TRL_OK);
    trl_table_desc desc = {sizeof desc, NULL, fuzz_file("table.csv", bytes + 1, size - 1),
                           (trl_table_kind)(bytes[0] & 3), &world.body};
    read_table(&desc);
    if (desc.kind == TRL_TABLE_PATH)
        follow_path(worlds[flat], desc.file);
    return 0;
}

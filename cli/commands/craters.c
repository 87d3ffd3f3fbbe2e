/* terrella craters: the craters around a place, a row each. */
#include "commands/commands.h"

#include "commands/region.h"
#include "commands/rows.h"
#include "common/places.h"
#include "common/setup.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct listing {
    const trl_body *body;
    bool has_header;
} listing;

/* It waits, so that a listing that is refused prints nothing. */
static void print_header(listing *list) {
    if (!list->has_header)
        printf("id,%s,diameter,depth,age\n", place_columns(list->body));
    list->has_header = true;
}

/* Returns false, which ends the listing, once the output cannot be written. */
static bool print_crater(void *user, const trl_crater *crater) {
    listing *list = user;
    print_header(list);
    printf("%" PRIu64 ",", crater->id);
    print_place(list->body, crater->at);
    return printf(",%.3f,%.3f,%.3f\n", crater->diameter, crater->depth, crater->age) > 0;
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_region_flags(options, error));
    trl_scene *scene;
    TRY(open_scene(options, FOR_GROUND, &scene, error));
    const trl_world *world = trl_scene_world(scene);
    listing list = {.body = trl_world_body(world)};
    trl_status status =
        trl_world_craters(world, options->near, options->within,
                          isnan(options->larger) ? 0 : options->larger, print_crater, &list, error);
    if (status == TRL_OK)
        print_header(&list);
    trl_scene_close(scene);
    return status;
}

const command_desc craters_command = {
    .name = "craters",
    .arguments = "[SCENE] --near LAT,LON --within M [--larger M]",
    .summary = "List the craters around a place",
    .example = "terrella craters moonlike2 --near 10,20 --within 500 --larger 20",
    .flags = FLAGS_SCENE | FLAGS_NEAR | FLAGS_CRATERS,
    .max_names = MAX_NAMES,
    .run = run,
};

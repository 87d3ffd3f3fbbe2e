/* terrella raycast: where each ray of a table, or a sphere along it, first hits. */
#include "commands/commands.h"

#include "commands/rows.h"
#include "common/setup.h"

#include <inttypes.h>
#include <stdio.h>

static bool hits_props(const command_options *options) {
    return options->props || is_given(options->layers[0]);
}

static bool names_surface(const command_options *options) {
    return options->surface || options->water;
}

static void print_header(const command_options *options, const trl_body *body) {
    if (options->cartesian)
        fputs("distance,x,y,z", stdout);
    else
        printf("distance,%s,height", place_columns(body));
    printf(",normal_x,normal_y,normal_z%s%s%s\n", hits_props(options) ? ",layer,id" : "",
           names_surface(options) ? ",surface" : "", is_given(options->radius) ? ",depth" : "");
}

static void print_position(const command_options *options, const trl_body *body,
                           const trl_hit *hit) {
    printf("%.4f,", hit->distance);
    if (options->cartesian) {
        printf("%.4f,%.4f,%.4f", hit->position[0], hit->position[1], hit->position[2]);
    } else {
        double at[2];
        double height = trl_place_from_position(body, hit->position, at);
        print_place(body, at);
        printf(",%.4f", height);
    }
    printf(",%.6f,%.6f,%.6f", hit->normal[0], hit->normal[1], hit->normal[2]);
}

/* A prop is told by its layer, and its class's name could hold a comma. */
static const char *surface_name(const trl_world *world, const trl_hit *hit) {
    return trl_world_class_name(world,
                                hit->kind == TRL_HIT_PROP ? TRL_CLASS_PROP : hit->class_number);
}

/* A miss leaves every column empty. */
static void print_hit(const command_options *options, const trl_world *world, const trl_hit *hit) {
    bool is_hit = hit->kind != TRL_HIT_NOTHING;
    if (is_hit)
        print_position(options, trl_world_body(world), hit);
    else
        fputs(",,,,,,", stdout);
    if (hit->kind == TRL_HIT_PROP)
        printf(",%" PRIu32 ",%" PRIu64, hit->layer, hit->id);
    else if (hit->kind == TRL_HIT_BUILDING && hits_props(options))
        printf(",,%" PRIu64, hit->id);
    else if (hits_props(options))
        fputs(",,", stdout);
    if (names_surface(options))
        printf(",%s", is_hit ? surface_name(world, hit) : "");
    if (is_given(options->radius) && is_hit)
        printf(",%.4f", hit->depth);
    else if (is_given(options->radius))
        putchar(',');
    putchar('\n');
}

static trl_ray ray_of(const command_options *options, const trl_body *body, const trl_row *row) {
    trl_ray ray = {.max_distance = given_or(options->range, 0)};
    if (is_given(row->direction[0])) {
        memcpy(ray.origin, row->position, sizeof ray.origin);
        memcpy(ray.direction, row->direction, sizeof ray.direction);
    } else {
        trl_position_from_place(body, row->at, row->alt, ray.origin);
        trl_direction_from_angles(body, row->at, row->heading, row->pitch, ray.direction);
    }
    return ray;
}

static trl_status answer(const command_options *options, const trl_world *world,
                         const trl_row *rows, size_t count, trl_error *error) {
    static trl_ray rays[MAX_BATCH_ROWS];
    static double radii[MAX_BATCH_ROWS];
    static trl_hit hits[MAX_BATCH_ROWS];
    const trl_body *body = trl_world_body(world);
    for (size_t k = 0; k < count; k++) {
        rays[k] = ray_of(options, body, &rows[k]);
        radii[k] = options->radius;
    }

    trl_layer layers[MAX_FLAG_LAYERS];
    trl_filter filter = filter_from(options, hits_props(options), layers);
    if (is_given(options->radius))
        TRY(trl_world_sweep_spheres(world, count, rays, radii, &filter, hits, error));
    else
        TRY(trl_world_raycast_filtered(world, count, rays, &filter, hits, error));
    for (size_t k = 0; k < count; k++)
        print_hit(options, world, &hits[k]);
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    row_query query = {
        .kind = options->cartesian ? TRL_TABLE_CARTESIAN_RAYS : TRL_TABLE_RAYS,
        .needs_props = hits_props(options),
        .print_header = print_header,
        .answer = answer,
    };
    return answer_rows(options, &query, error);
}

const command_desc raycast_command = {
    .name = "raycast",
    .arguments = "[SCENE] [--rays F.csv] [--props] [--water]",
    .summary = "Print where rays first hit the ground, props or water",
    .example = "echo 45.5,-96.3,9000,90,-20 | terrella raycast earthlike",
    .flags = FLAGS_SCENE | FLAGS_RAYCAST,
    .max_names = MAX_NAMES,
    .run = run,
};

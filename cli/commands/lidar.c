/* terrella lidar: one sweep from a pose, or one for each frame of a path. */
#include "commands/commands.h"

#include "base/host.h"
#include "commands/frame_files.h"
#include "common/camera.h"
#include "common/console.h"
#include "common/files.h"
#include "common/setup.h"

#include <stdlib.h>

#define DEFAULT_SWEEPS_A_SECOND 10
#define PROGRESS_TASK "sweeps"

typedef struct lidar_state {
    command_options options;  /* with its defaults */
    ARRAY(double) directions; /* two each */
    trl_scene *scene;
    trl_path *path; /* or NULL */
    trl_lidar *lidar;
    trl_lidar_point *points;
    bool has_file_a_sweep;
    trl_point_cloud *cloud;
    bool any_return;
} lidar_state;

static trl_status check_flags(const command_options *options, trl_error *error) {
    if (!options->output)
        return FAIL_USAGE(error, "there is nothing to write; give -o F.ply, F.las or F.csv");
    const given_flag poses[] = {{"--at", is_given(options->at[0])},
                                {"--above", is_given(options->above[0])},
                                {"--look", is_given(options->look[0])},
                                {"--look-at", is_given(options->look_at[0])},
                                {"--pose", is_given(options->pose[0])}};
    const char *flag = first_given(poses, COUNT_OF(poses));
    if (flag && options->table)
        return FAIL_USAGE(error, "give --path or %s, not both", flag);
    if (!options->table && (is_given(options->fps) || is_given(options->sweep_time)))
        return FAIL_USAGE(error, "--fps and --sweep-time need a --path");
    const given_flag patterns[] = {{"--beams", is_given(options->beams)},
                                   {"--columns", is_given(options->columns)},
                                   {"--elevations", is_given(options->elevations[0])}};
    flag = first_given(patterns, COUNT_OF(patterns));
    if (flag && options->directions)
        return FAIL_USAGE(error, "give --directions or %s, not both", flag);
    if (options->elevations[0] > options->elevations[1])
        return FAIL_USAGE(error, "--elevations takes LOW,HIGH, the lower one first");
    if (options->beams * options->columns > TRL_MAX_LIDAR_RAYS)
        return FAIL_USAGE(error, "--beams times --columns is over the limit of %d rays",
                          TRL_MAX_LIDAR_RAYS);
    if (options->cpu && is_given(options->gpu))
        return FAIL_USAGE(error, "give --cpu or --gpu, not both");
    return check_camera_flags(options, error);
}

static trl_status read_rows(lidar_state *s, trl_table *table, trl_error *error) {
    const char *name = s->options.directions;
    for (;;) {
        const trl_row *row;
        TRY(trl_table_next(table, &row, error));
        if (!row)
            break;
        if (fabs(row->pitch) > 90)
            return FAIL(error, TRL_ERROR_FORMAT,
                        "%s: line %zu: the elevation is %g, which is not from -90 to 90", name,
                        row->line, row->pitch);
        if (s->directions.count / 2 == TRL_MAX_LIDAR_RAYS)
            return FAIL(error, TRL_ERROR_LIMIT, "%s: it has over the limit of %d directions", name,
                        TRL_MAX_LIDAR_RAYS);
        if (!ARRAY_PUSH(console_host(), &s->directions, row->heading) ||
            !ARRAY_PUSH(console_host(), &s->directions, row->pitch))
            return FAIL_MEMORY(error);
    }
    return s->directions.count ? TRL_OK
                               : FAIL(error, TRL_ERROR_FORMAT, "%s: it has no directions", name);
}

static trl_status read_directions(lidar_state *s, trl_error *error) {
    trl_table_desc desc = {sizeof desc, console_host(), s->options.directions, TRL_TABLE_DIRECTIONS,
                           NULL};
    trl_table *table;
    TRY(trl_table_open(&desc, &table, error));
    trl_status status = read_rows(s, table, error);
    trl_table_close(table);
    return status;
}

static size_t point_count(const lidar_state *s) {
    return (size_t)trl_lidar_beams(s->lidar) * trl_lidar_columns(s->lidar);
}

static trl_status make_lidar(lidar_state *s, trl_error *error) {
    const command_options *options = &s->options;
    trl_layer layers[MAX_FLAG_LAYERS];
    trl_filter filter = filter_from(options, true, layers);
    trl_lidar_desc desc = {
        .struct_size = sizeof desc,
        .beams = (uint32_t)given_or(options->beams, 0),
        .columns = (uint32_t)given_or(options->columns, 0),
        .elevations = is_given(options->elevations[0]) ? options->elevations : NULL,
        .directions = (const double(*)[2])s->directions.items,
        .direction_count = s->directions.count / 2,
        .range = given_or(options->range, 0),
        .noise = given_or(options->noise, 0),
        .drop_out = given_or(options->drop_out, 0),
        .seed = (uint64_t)given_or(options->noise_seed, 0),
        .filter = &filter,
    };
    TRY(trl_lidar_create(trl_scene_world(s->scene), &desc, &s->lidar, error));
    s->points = malloc(point_count(s) * sizeof *s->points);
    if (!s->points)
        return FAIL_MEMORY(error);
    bool has_gpu;
    return options->cpu ? TRL_OK : give_lidar_gpu(options, s->lidar, &has_gpu, error);
}

static trl_status open_cloud(lidar_state *s, size_t number, trl_error *error) {
    const char *name = image_is_piped(&s->options) ? STANDARD_OUTPUT : s->options.output;
    char numbered[PATH_SIZE];
    if (s->has_file_a_sweep) {
        TRY(frame_file_name(name, number, numbered, error));
        make_folder_of(numbered);
        name = numbered;
    }
    return trl_point_cloud_open(s->scene, name, &s->cloud, error);
}

static trl_status close_cloud(lidar_state *s, trl_error *error) {
    trl_point_cloud *cloud = s->cloud;
    s->cloud = NULL;
    return trl_point_cloud_close(cloud, true, error);
}

static trl_status sweep_and_write(lidar_state *s, const trl_lidar_sweep_desc *sweep, double time,
                                  trl_error *error) {
    if (!s->cloud)
        TRY(open_cloud(s, sweep->number, error));
    TRY(trl_lidar_sweep(s->lidar, sweep, s->points, error));
    for (size_t k = 0; k < point_count(s) && !s->any_return; k++)
        s->any_return = !isnan(s->points[k].range);
    TRY(trl_point_cloud_add(s->cloud, point_count(s), s->points, time, error));
    return s->has_file_a_sweep ? close_cloud(s, error) : TRL_OK;
}

/* With no --look it is level, as a lidar is mounted, where a camera would look down. */
static trl_status sweep_once(lidar_state *s, trl_error *error) {
    trl_camera pose = frame_from(&s->options).camera;
    TRY(place_camera(&s->options, s->scene, &pose, error));
    if (!is_given(s->options.look[0]) && !is_given(s->options.look_at[0]) &&
        !is_given(s->options.pose[0])) {
        const trl_body *body = trl_world_body(trl_scene_world(s->scene));
        double angles[3];
        trl_camera_angles(&pose, body, angles);
        s->options.look[0] = angles[1] > -90 ? angles[0] : 0;
        s->options.look[1] = 0;
        TRY(place_camera(&s->options, s->scene, &pose, error));
    }
    return sweep_and_write(
        s, &(trl_lidar_sweep_desc){.struct_size = sizeof(trl_lidar_sweep_desc), .from = &pose}, 0,
        error);
}

static trl_status sweep_frame(lidar_state *s, size_t index, trl_error *error) {
    double time = trl_path_time(s->path, index);
    double duration =
        given_or(s->options.sweep_time, trl_path_timed(s->path) ? 1 / s->options.fps : 0);
    trl_frame from = TRL_INIT(trl_frame);
    trl_frame to = TRL_INIT(trl_frame);
    TRY(trl_path_frame(s->path, index, &from, NULL, error));
    TRY(trl_path_at(s->path, time + duration, &to, error));
    TRY(place_movers_on_path(s->scene, s->path, time, error));
    trl_lidar_sweep_desc sweep = {sizeof sweep, &from.camera, duration > 0 ? &to.camera : NULL,
                                  duration, index};
    return sweep_and_write(s, &sweep, time, error);
}

static trl_status sweep_along_path(lidar_state *s, trl_error *error) {
    TRY(open_path(&s->options, s->scene, &s->path, error));
    for (size_t index = 0;; index++) {
        TRY(trl_path_read(s->path, index, true, error));
        size_t frames = trl_path_frames(s->path);
        if (trl_path_ended(s->path))
            host_progress(console_host(), PROGRESS_TASK, (double)index / (double)frames);
        if (index >= frames)
            return TRL_OK;
        TRY(sweep_frame(s, index, error));
    }
}

/* The caller closes what this opens, whatever comes of it. */
static trl_status scan(lidar_state *s, trl_error *error) {
    if (s->options.directions)
        TRY(read_directions(s, error));
    TRY(open_scene(&s->options, FOR_LIDAR, &s->scene, error));
    TRY(open_cloud(s, 0, error));
    TRY(make_lidar(s, error));
    TRY(s->options.table ? sweep_along_path(s, error) : sweep_once(s, error));
    if (!s->any_return)
        host_log(console_host(), TRL_LOG_WARNING,
                 "no ray came back; the lidar may be farther from the ground than its --range");
    return close_cloud(s, error);
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_flags(options, error));
    lidar_state s = {.options = *options,
                     .has_file_a_sweep = options->table && has_frame_number(options->output)};
    s.options.fps = given_or(options->fps, DEFAULT_SWEEPS_A_SECOND);
    trl_status status = scan(&s, error);
    trl_point_cloud_close(s.cloud, false, NULL);
    free(s.points);
    trl_lidar_destroy(s.lidar);
    trl_path_close(s.path);
    trl_scene_close(s.scene);
    ARRAY_FREE(console_host(), &s.directions);
    return status;
}

const command_desc lidar_command = {
    .name = "lidar",
    .arguments = "[SCENE] [flags] -o F.ply|F.las|F.csv",
    .summary = "Sweep a lidar from a pose or along a path, to labelled points",
    .example = "terrella lidar --above 45.5,-96.3,2 --beams 16 --columns 512 -o scan.ply",
    .flags = FLAGS_SCENE | FLAGS_LIDAR,
    .max_names = MAX_NAMES,
    .run = run,
};

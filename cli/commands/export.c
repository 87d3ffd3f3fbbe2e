/* terrella export: the ground around a place, as a mesh or as heights. */
#include "commands/commands.h"

#include "base/host.h"
#include "commands/region.h"
#include "common/console.h"
#include "common/files.h"
#include "common/setup.h"

#include <stdio.h>

/* Half of the last digit that is printed, so that the bound is rounded up. */
#define ROUND_UP_METRES 5e-5
/* Rounding alone must not add a cell. */
#define CELL_TOLERANCE 1e-9

static trl_status export_ground(const command_options *options, const trl_scene *scene,
                                trl_error *error) {
    trl_export_desc desc = {
        .struct_size = sizeof desc,
        .file = options->output,
        .at = {options->near[0], options->near[1]},
        .within = options->within,
        .spacing = options->spacing,
    };
    double bound = 0;
    trl_status status = trl_export_ground(scene, &desc, &bound, error);
    /* Every argument came from a flag. */
    if (status == TRL_ERROR_ARGUMENT)
        return STATUS_USAGE;
    if (status == TRL_OK)
        printf("%s: within %.4f m of the true ground\n", options->output, bound + ROUND_UP_METRES);
    return status;
}

/* The library refuses these too, but only once it has the scene. */
static trl_status check_export_flags(const command_options *options, trl_error *error) {
    static const char *const endings[] = {".glb", ".obj", ".tif", ".tiff"};
    if (!is_given(options->spacing) || !options->output)
        return FAIL_USAGE(error, "--spacing M and -o GROUND.glb, .obj or .tif are both needed");
    if (!has_one_of_endings(options->output, endings, COUNT_OF(endings)))
        return FAIL_USAGE(error, "-o %s: the name must end in .glb, .obj or .tif", options->output);
    if (options->within == 0)
        return FAIL_USAGE(error, "--within must be above 0");
    double side = 2 * ceil(options->within / options->spacing - CELL_TOLERANCE) + 1;
    if (side > TRL_MAX_COLLIDER_SIDE)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "--within %g at --spacing %g needs %.0f vertices a side; the limit is %d",
                    options->within, options->spacing, side, TRL_MAX_COLLIDER_SIDE);
    return TRL_OK;
}

/* The shape is worth having even if the imagery is not at hand. */
static trl_status open_for_export(const command_options *options, trl_scene **scene,
                                  trl_error *error) {
    static const char *const meshes[] = {".glb", ".obj"};
    if (!has_one_of_endings(options->output, meshes, COUNT_OF(meshes)))
        return open_scene(options, FOR_GROUND, scene, error);
    trl_error why;
    if (open_scene(options, FOR_COLOURS, scene, &why) == TRL_OK)
        return TRL_OK;
    TRY(open_scene(options, FOR_GROUND, scene, error));
    host_log(console_host(), TRL_LOG_WARNING, "the mesh gets no colours from imagery: %s",
             why.message);
    return TRL_OK;
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_region_flags(options, error));
    TRY(check_export_flags(options, error));
    TRY(check_writable(&options->output, 1, error));

    trl_scene *scene;
    TRY(open_for_export(options, &scene, error));
    trl_status status = export_ground(options, scene, error);
    trl_scene_close(scene);
    return status;
}

const command_desc export_command = {
    .name = "export",
    .arguments = "[SCENE] --near LAT,LON --within M --spacing M -o GROUND.glb|.obj|.tif",
    .summary = "Write the ground around a place, with its buildings, as a mesh; or as heights",
    .example = "terrella export island --near 2000,-3000 --within 500 --spacing 2 -o ground.glb",
    .flags = FLAGS_SCENE | FLAGS_NEAR | FLAGS_EXPORT,
    .max_names = MAX_NAMES,
    .run = run,
};

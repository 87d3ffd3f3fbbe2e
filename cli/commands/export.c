/* terrella export: the ground around a place, as a mesh or as heights. */
#include "commands/commands.h"

#include "commands/region.h"
#include "common/files.h"
#include "common/setup.h"

#include <stdio.h>

/* Half of the last digit that is printed, so that the bound is rounded up. */
#define ROUND_UP_METRES 5e-5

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

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_region_flags(options, error));
    if (!is_given(options->spacing) || !options->output)
        return FAIL_USAGE(error, "--spacing M and -o GROUND.glb, .obj or .tif are both needed");
    TRY(check_writable(&options->output, 1, error));

    trl_scene *scene;
    TRY(open_scene(options, FOR_GROUND, &scene, error));
    trl_status status = export_ground(options, scene, error);
    trl_scene_close(scene);
    return status;
}

const command_desc export_command = {
    .name = "export",
    .arguments = "[SCENE] --near LAT,LON --within M --spacing M -o GROUND.glb|.obj|.tif",
    .summary = "Write the ground around a place as a mesh or as heights",
    .example = "terrella export island --near 2000,-3000 --within 500 --spacing 2 -o ground.glb",
    .flags = FLAGS_SCENE | FLAGS_NEAR | FLAGS_EXPORT,
    .max_names = 1,
    .run = run,
};

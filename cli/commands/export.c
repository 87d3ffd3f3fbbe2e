/* terrella export */
#include "common/cli.h"

static trl_status run(const options *o, trl_error *error) {
    TRY(check_near(o, error));
    if (isnan(o->spacing) || !o->output)
        return usage_error(error, "--spacing M and -o GROUND.glb, .obj or .tif are both needed");
    TRY(check_outputs(&(output_names){.image = o->output}, error));
    trl_scene *scene = NULL;
    double bound = 0;
    trl_status status = open_scene(o, FOR_GROUND, &scene, error);
    if (status == TRL_OK) {
        trl_export_desc desc = {
            sizeof desc, o->output, {o->near[0], o->near[1]}, o->within, o->spacing};
        status = trl_export_ground(scene, &desc, &bound, error);
        status = status == TRL_ERROR_ARGUMENT ? STATUS_USAGE : status;
    }
    if (status == TRL_OK)
        printf("%s: within %.4f m of the true ground\n", o->output, bound + 5e-5);
    trl_scene_close(scene);
    return status;
}

const command export_command = {
    "export",
    "[SCENE] --near LAT,LON --within M --spacing M -o GROUND.glb|.obj|.tif",
    "Write the ground around a place as a mesh or as heights",
    "terrella export island --near 2000,-3000 --within 500 --spacing 2 -o ground.glb",
    FLAGS_SCENE | FLAGS_NEAR | FLAGS_EXPORT,
    1,
    run};

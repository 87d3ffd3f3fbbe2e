/* Saying what was understood of a model file. */
#include "io/models/model.h"
#include "io/scenes/report.h"

static void say_part(const report *to, const model_part *part) {
    say(to, "material \"%s\": %zu triangles%s%s%s%s%s", part->name, part->indices.count / 3,
        part->albedo.pixels ? ", colour map" : "", part->normal_map.pixels ? ", normal map" : "",
        part->surface_map.pixels ? ", roughness and metal map" : "",
        part->material.alpha_cutoff > 0 ? ", cut out" : "",
        part->material.flags & TRL_MATERIAL_TWO_SIDED ? ", two-sided" : "");
}

static void say_model(const report *to, const model_file *model) {
    size_t triangles = 0;
    for (size_t k = 0; k < model->parts.count; k++)
        triangles += model->parts.items[k].indices.count / 3;
    vector size = subtract(model->bounds.high, model->bounds.low);
    say(to, "%s: model, %zu triangles", model->name, triangles);
    say(to, "size: %.4g m wide, %.4g m deep, %.4g m high", size.x, size.y, size.z);
    say(to, "up axis: %c; unit: %g m", model->up, model->unit);
    for (size_t k = 0; k < model->parts.count; k++)
        if (model->parts.items[k].indices.count)
            say_part(to, &model->parts.items[k]);
}

trl_status describe_model(const report *to, const char *name, trl_error *error) {
    model_file model = {.host = to->host};
    trl_model_file_desc desc = {.file = name};
    trl_status status = model_file_read(&model, &desc, error);
    if (status == TRL_OK)
        say_model(to, &model);
    model_file_free(&model);
    return status;
}

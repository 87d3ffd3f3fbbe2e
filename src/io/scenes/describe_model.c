/* Saying what was understood of a model file. */
#include "io/models/model.h"
#include "io/scenes/report.h"

static void say_part(const report *to, const model_part *part) {
    say(to, "material \"%s\": %zu triangles%s%s%s%s%s", part->name, part->lod_ends[0] / 3,
        part->albedo.pixels ? ", colour map" : "", part->normal_map.pixels ? ", normal map" : "",
        part->surface_map.pixels ? ", roughness and metal map" : "",
        part->material.alpha_cutoff > 0 ? ", cut out" : "",
        part->material.flags & TRL_MATERIAL_TWO_SIDED ? ", two-sided" : "");
}

static size_t triangles_of_lod(const model_file *model, size_t lod) {
    size_t indices = 0;
    for (size_t k = 0; k < model->parts.count; k++) {
        const size_t *ends = model->parts.items[k].lod_ends;
        indices += ends[lod] - (lod ? ends[lod - 1] : 0);
    }
    return indices / 3;
}

static void say_model(const report *to, const model_file *model) {
    vector size = subtract(model->bounds.high, model->bounds.low);
    say(to, "%s: model, %zu triangles", model->name, triangles_of_lod(model, 0));
    say(to, "size: %.4g m wide, %.4g m deep, %.4g m high", size.x, size.y, size.z);
    say(to, "up axis: %c; unit: %g m", model->up, model->unit);
    for (size_t k = 0; k < model->parts.count; k++)
        if (model->parts.items[k].lod_ends[0])
            say_part(to, &model->parts.items[k]);
    for (size_t lod = 1; lod < model->lod_count; lod++) {
        size_t triangles = triangles_of_lod(model, lod);
        if (model->lod_nodes[lod])
            say(to, "LOD %zu: %zu triangles, by the names of nodes such as \"%.100s\"", lod,
                triangles, model->lod_nodes[lod]);
        else
            say(to, "LOD %zu: %zu triangles", lod, triangles);
    }
}

trl_status describe_model(const report *to, const char *name, trl_error *error) {
    model_file model = {.host = to->host};
    trl_model_file_desc desc = {.file = name, .lod_levels = TRL_MAX_LOD_LEVELS};
    trl_status status = model_file_read(&model, &desc, error);
    if (status == TRL_OK)
        say_model(to, &model);
    model_file_free(&model);
    return status;
}

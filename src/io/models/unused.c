/* Warning of what would change how a model looks, but is not drawn. */
#include "io/models/model.h"

/* From a texture's middle: to its edge, and a little more for rounding. */
#define MAX_UV_FROM_MIDDLE 0.501f

static bool uvs_leave_texture(const model_part *part) {
    for (size_t k = 0; k < part->uvs.count; k++)
        if (fabsf(part->uvs.items[k] - 0.5f) > MAX_UV_FROM_MIDDLE)
            return true;
    return false;
}

static void warn_of_animation(const model_file *model) {
    bool has_skins = model->gltf.has_skins;
    bool has_morphs = model->gltf.has_morphs;
    for (unsigned k = 0; k < model->scene->mNumMeshes; k++) {
        has_skins |= model->scene->mMeshes[k]->mNumBones > 0;
        has_morphs |= model->scene->mMeshes[k]->mNumAnimMeshes > 0;
    }
    if (has_skins)
        host_log(model->host, TRL_LOG_WARNING,
                 "%s: skins are not applied, so it is drawn as it was modelled, not as it is posed",
                 model->name);
    if (has_morphs)
        host_log(model->host, TRL_LOG_WARNING,
                 "%s: morph targets are not applied, so its base shape is drawn", model->name);
}

static void warn_of_material(const model_file *model, const model_part *part) {
    if (part->clamps && uvs_leave_texture(part))
        host_log(model->host, TRL_LOG_WARNING,
                 "%s: textures always repeat, so the wrap mode of material \"%s\" is ignored",
                 model->name, part->name);
    if (part->takes_alpha && part->has_vertex_alpha)
        host_log(model->host, TRL_LOG_WARNING,
                 "%s: vertex alpha is not drawn, so it cuts nothing from material \"%s\"",
                 model->name, part->name);
}

void model_warn_of_unused(const model_file *model) {
    warn_of_animation(model);
    for (size_t k = 0; k < model->parts.count; k++)
        warn_of_material(model, &model->parts.items[k]);
}

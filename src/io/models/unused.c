#include "io/models/model.h"

static bool leaves_texture(const model_part *part) {
    for (size_t k = 0; k < part->uvs.count; k++)
        if (fabsf(part->uvs.items[k] - 0.5f) > 0.501f)
            return true;
    return false;
}

void model_warn_of_unused(const model_file *m) {
    bool skins = m->gltf.has_skins, morphs = m->gltf.has_morphs;
    for (unsigned k = 0; k < m->scene->mNumMeshes; k++) {
        skins |= m->scene->mMeshes[k]->mNumBones > 0;
        morphs |= m->scene->mMeshes[k]->mNumAnimMeshes > 0;
    }
    if (skins)
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: skins are not applied, so it is drawn as it was modelled, not as it is posed",
                 m->name);
    if (morphs)
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: morph targets are not applied, so its base shape is drawn", m->name);
    for (const model_part *p = m->parts.items; p < m->parts.items + m->parts.count; p++) {
        if (p->clamps && leaves_texture(p))
            host_log(m->host, TRL_LOG_WARNING,
                     "%s: textures always repeat, so the wrap mode of material \"%s\" is ignored",
                     m->name, p->name);
        if (p->takes_alpha && p->has_vertex_alpha)
            host_log(m->host, TRL_LOG_WARNING,
                     "%s: vertex alpha is not drawn, so it cuts nothing from material \"%s\"",
                     m->name, p->name);
    }
}

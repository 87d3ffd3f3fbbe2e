/* What the materials of every format have in common. */
#include "io/models/material.h"

#define HALF_ALPHA 128

/* The share of light that passes through what is cut out and two-sided, which is taken for leaves.
 */
#define LEAF_TRANSLUCENCY 0.3f

bool has_clear_texels(const trl_image *image) {
    for (size_t k = 0; k < (size_t)image->width * image->height; k++)
        if (image->pixels[CHANNELS * k + ALPHA] < HALF_ALPHA)
            return true;
    return false;
}

void material_name(const model_file *model, unsigned index, char name[MATERIAL_NAME_SIZE]) {
    const struct aiMaterial *material = model->scene->mMaterials[index];
    struct aiString imported = {0};
    assimp.aiGetMaterialString(material, AI_MATKEY_NAME, &imported);
    const char *whole = imported.data;
    if (model->format == MODEL_GLTF)
        whole = gltf_text(material_json(model, material), "name");
    snprintf(name, MATERIAL_NAME_SIZE, "%.*s", MATERIAL_NAME_SIZE - 1, whole);
}

bool material_is_clear(const model_file *model, unsigned index) {
    const struct aiMaterial *material = model->scene->mMaterials[index];
    if (model->format == MODEL_GLTF)
        return material_gltf_is_clear(material_json(model, material));
    return material_assimp_is_clear(model, material);
}

bool transforms_match(const uv_transform *a, const uv_transform *b) {
    return distance(vector_of_floats(a->rows[0]), vector_of_floats(b->rows[0])) == 0 &&
           distance(vector_of_floats(a->rows[1]), vector_of_floats(b->rows[1])) == 0;
}

void material_warn_of_transforms(const material_reader *reader) {
    host_log(reader->model->host, TRL_LOG_WARNING,
             "%s: material \"%s\" has more than one texture transform, and the first is used for "
             "all its maps",
             reader->model->name, reader->part->name);
}

trl_status model_read_material(model_file *model, unsigned index, model_part *part,
                               trl_error *error) {
    material_reader reader = {model, model->scene->mMaterials[index], part};
    trl_material_uniforms *uniforms = &part->material;
    *uniforms = trl_material_default();
    part->uv_transform = (uv_transform){{{1, 0, 0}, {0, 1, 0}}};
    if (model->format == MODEL_GLTF)
        TRY(material_read_gltf(&reader, error));
    else
        TRY(material_read_assimp(&reader, error));
    if (uniforms->alpha_cutoff > 0 && uniforms->flags & TRL_MATERIAL_TWO_SIDED)
        uniforms->translucency = LEAF_TRANSLUCENCY;
    return TRL_OK;
}

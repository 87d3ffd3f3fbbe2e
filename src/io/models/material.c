/* A model's textures, and what the materials of every format have in common. */
#include "io/models/material.h"

#include "io/pictures/texture.h"

#include <stdlib.h>
#include <string.h>

#define HALF_ALPHA 128

/* The share of light that passes through what is cut out and two-sided, which is taken for leaves.
 */
#define LEAF_TRANSLUCENCY 0.3f

/* Assimp calls one that has no name "*" and its index. */
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned k = 0; k < scene->mNumTextures; k++)
        if (strcmp(scene->mTextures[k]->mFilename.data, name) == 0)
            return scene->mTextures[k];
    return NULL;
}

static trl_status read_texture(const model_file *model, const char *name, trl_image *image,
                               trl_error *error) {
    const struct aiTexture *embedded = find_embedded(model->scene, name);
    if (!embedded) {
        char path[PATH_SIZE];
        TRY(model_neighbour(model->name, name, path, error));
        return texture_read(model->host, path, MAX_MODEL_FILE, image, error);
    }
    /* An embedded file has no height, and its width is its size in bytes. */
    if (embedded->mHeight)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "texture %s is embedded as raw texels, which is not supported", name);
    return texture_decode(model->host, name, embedded->pcData, embedded->mWidth, image, error);
}

trl_status material_load_texture(const material_reader *reader, enum aiTextureType type,
                                 trl_image *image, trl_error *error) {
    const model_file *model = reader->model;
    model_part *part = reader->part;
    if (image->pixels)
        return TRL_OK;
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode wraps[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (assimp.aiGetMaterialTexture(reader->material, type, 0, &name, NULL, &uv_set, NULL, NULL,
                                    wraps, NULL) != aiReturn_SUCCESS)
        return TRL_OK;
    if (part->albedo.pixels && uv_set != part->uv_set) {
        host_log(model->host, TRL_LOG_WARNING,
                 "%s: texture %s uses other coordinates than the colour does, and is left out",
                 model->name, name.data);
        return TRL_OK;
    }
    part->uv_set = uv_set;
    if (wraps[0] != aiTextureMapMode_Wrap || wraps[1] != aiTextureMapMode_Wrap)
        part->clamps = true;
    return read_texture(model, name.data, image, error);
}

bool has_clear_texels(const trl_image *image) {
    for (size_t k = 0; k < (size_t)image->width * image->height; k++)
        if (image->pixels[CHANNELS * k + ALPHA] < HALF_ALPHA)
            return true;
    return false;
}

static void read_colour_factors(const material_reader *reader) {
    trl_material_uniforms *uniforms = &reader->part->material;
    /* Only in glTF does the colour multiply a texture. Elsewhere the texture replaces it. */
    bool takes_tint = model_is_gltf(reader->model) || !reader->part->albedo.pixels;
    struct aiColor4D colour;
    if (takes_tint && assimp.aiGetMaterialColor(reader->material, AI_MATKEY_COLOR_DIFFUSE,
                                                &colour) == aiReturn_SUCCESS)
        memcpy(uniforms->tint, &colour, sizeof uniforms->tint);
    if (assimp.aiGetMaterialColor(reader->material, AI_MATKEY_COLOR_EMISSIVE, &colour) ==
        aiReturn_SUCCESS)
        memcpy(uniforms->emissive, &colour, sizeof uniforms->emissive);
}

trl_status model_read_material(const model_file *model, unsigned index, model_part *part,
                               trl_error *error) {
    material_reader reader = {model, model->scene->mMaterials[index], part};
    trl_material_uniforms *uniforms = &part->material;
    *uniforms = trl_material_default();
    part->uv_transform[0][0] = 1;
    part->uv_transform[1][1] = 1;
    TRY(material_load_texture(&reader, aiTextureType_DIFFUSE, &part->albedo, error));
    TRY(material_load_texture(&reader, aiTextureType_BASE_COLOR, &part->albedo, error));
    TRY(material_load_texture(&reader, aiTextureType_NORMALS, &part->normal_map, error));
    read_colour_factors(&reader);
    if (model_is_gltf(model))
        TRY(material_read_gltf(&reader, error));
    else
        TRY(material_read_obj_fbx(&reader, error));
    if (uniforms->alpha_cutoff > 0 && uniforms->flags & TRL_MATERIAL_TWO_SIDED)
        uniforms->translucency = LEAF_TRANSLUCENCY;
    return TRL_OK;
}

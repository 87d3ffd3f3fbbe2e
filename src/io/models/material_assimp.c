/* The materials of every format but glTF, as Assimp gives them. They keep opacity, roughness and
 * metal in a grey texture each, where a part has them in channels of its two maps. */
#include "io/models/material.h"

#include "io/pictures/texture.h"

#include <stdlib.h>
#include <string.h>

/* Their shininess means little, so it is not read. */
#define ASSUMED_ROUGHNESS 0.9f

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
    if (!embedded)
        return model_read_texture(model->host, model->name, name, image, error);
    /* An embedded file has no height, and its width is its size in bytes. */
    if (embedded->mHeight)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "texture %s is embedded as raw texels, which is not supported", name);
    return texture_decode(model->host, name, embedded->pcData, embedded->mWidth, image, error);
}

/* False if the material has no such texture. */
static bool texture_name(const struct aiMaterial *material, enum aiTextureType type,
                         struct aiString *name) {
    return assimp.aiGetMaterialString(material, AI_MATKEY_TEXTURE(type, 0), name) ==
           aiReturn_SUCCESS;
}

static uv_transform transform_of(const material_reader *reader, enum aiTextureType type) {
    struct aiUVTransform given = {.mScaling = {1, 1}};
    if (reader->model->format == MODEL_OBJ) {
        struct aiString name = {0};
        assimp.aiGetMaterialString(reader->material, AI_MATKEY_NAME, &name);
        mtl_find_transform(&reader->model->mended, name.data, type, &given);
    } else {
        unsigned room = sizeof given / sizeof(float);
        assimp.aiGetMaterialFloatArray(reader->material, AI_MATKEY_UVTRANSFORM(type, 0),
                                       (float *)&given, &room);
    }
    /* Programs disagree on its direction and its centre. */
    if (given.mRotation != 0)
        host_log(reader->model->host, TRL_LOG_WARNING,
                 "%s: the rotation of a texture of material \"%s\" is ignored; export it as glTF",
                 reader->model->name, reader->part->name);
    /* Some exporters write zeros for no scale. */
    if (given.mScaling.x == 0 && given.mScaling.y == 0)
        given.mScaling = (struct aiVector2D){1, 1};
    /* In these formats V runs up the image. */
    float offset_down = 1 - given.mScaling.y - given.mTranslation.y;
    return (uv_transform){
        {{given.mScaling.x, 0, given.mTranslation.x}, {0, given.mScaling.y, offset_down}}};
}

/* Does nothing if `image` has been loaded already, or if the material has no such texture. */
static trl_status load_texture(const material_reader *reader, enum aiTextureType type,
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
    uv_transform transform = transform_of(reader, type);
    if (!part->albedo.pixels && !part->normal_map.pixels && !part->surface_map.pixels)
        part->uv_transform = transform;
    else if (!transforms_match(&transform, &part->uv_transform))
        material_warn_of_transforms(reader);
    if (wraps[0] != aiTextureMapMode_Wrap || wraps[1] != aiTextureMapMode_Wrap)
        part->clamps = true;
    return read_texture(model, name.data, image, error);
}

/* COLLADA's exporters name the colour map again, to say that its alpha counts. */
static bool opacity_is_colour_map(const material_reader *reader) {
    struct aiString colour;
    struct aiString opacity;
    return reader->model->format == MODEL_COLLADA &&
           texture_name(reader->material, aiTextureType_DIFFUSE, &colour) &&
           texture_name(reader->material, aiTextureType_OPACITY, &opacity) &&
           strcmp(colour.data, opacity.data) == 0;
}

static trl_status merge_opacity(const material_reader *reader, trl_error *error) {
    if (opacity_is_colour_map(reader))
        return TRL_OK;
    trl_image opacity = {0};
    TRY(load_texture(reader, aiTextureType_OPACITY, &opacity, error));
    if (!opacity.pixels)
        return TRL_OK;
    /* It is either grey, or a picture with an alpha of its own. */
    int channel = has_clear_texels(&opacity) ? ALPHA : RED;

    /* With no albedo, the opacity's own texels are made into a white one. */
    trl_image *albedo = &reader->part->albedo;
    bool had_albedo = albedo->pixels != NULL;
    if (!had_albedo)
        *albedo = opacity;
    for (size_t y = 0; y < albedo->height; y++) {
        for (size_t x = 0; x < albedo->width; x++) {
            uint8_t *texel = texel_at(albedo, x, y);
            texel[ALPHA] = texel_over(&opacity, albedo, x, y)[channel];
            if (!had_albedo)
                memset(texel, UINT8_MAX, 3);
        }
    }
    if (had_albedo)
        host_free(reader->model->host, opacity.pixels);
    return TRL_OK;
}

/* The surface map has roughness in green and metal in blue. It is made in the roughness texture's
 * own texels, or else in the metal's. */
static trl_status merge_roughness_and_metal(const material_reader *reader, trl_error *error) {
    model_part *part = reader->part;
    trl_image *map = &part->surface_map;
    trl_image metal = {0};
    TRY(load_texture(reader, aiTextureType_DIFFUSE_ROUGHNESS, map, error));
    TRY(load_texture(reader, aiTextureType_METALNESS, &metal, error));
    bool has_roughness = map->pixels != NULL;
    bool has_metal = metal.pixels != NULL;
    if (!has_roughness && !has_metal)
        return TRL_OK;

    /* The factors multiply the map. */
    if (has_roughness)
        part->material.roughness = 1;
    else
        *map = metal;
    if (has_metal)
        part->material.metallic = 1;
    for (size_t y = 0; y < map->height; y++) {
        for (size_t x = 0; x < map->width; x++) {
            uint8_t *texel = texel_at(map, x, y);
            texel[GREEN] = has_roughness ? texel[RED] : UINT8_MAX;
            texel[BLUE] = has_metal ? texel_over(&metal, map, x, y)[RED] : UINT8_MAX;
            texel[ALPHA] = UINT8_MAX;
        }
    }
    if (has_roughness)
        host_free(reader->model->host, metal.pixels);
    return TRL_OK;
}

static float metallic_factor(const struct aiMaterial *material) {
    float factor;
    enum aiReturn outcome =
        assimp.aiGetMaterialFloatArray(material, AI_MATKEY_METALLIC_FACTOR, &factor, NULL);
    return outcome == aiReturn_SUCCESS ? factor : 0;
}

/* A colour map replaces the diffuse colour. */
static void read_colours(const material_reader *reader) {
    trl_material_uniforms *uniforms = &reader->part->material;
    struct aiColor4D colour;
    if (!reader->part->albedo.pixels &&
        assimp.aiGetMaterialColor(reader->material, AI_MATKEY_COLOR_DIFFUSE, &colour) ==
            aiReturn_SUCCESS)
        memcpy(uniforms->tint, &colour, sizeof uniforms->tint);
    if (assimp.aiGetMaterialColor(reader->material, AI_MATKEY_COLOR_EMISSIVE, &colour) ==
        aiReturn_SUCCESS)
        memcpy(uniforms->emissive, &colour, sizeof uniforms->emissive);
}

static trl_status read_ply_texture(const model_file *model, model_part *part, trl_error *error) {
    const mended_file *ply = &model->mended;
    if (!ply->texture)
        return TRL_OK;
    if (ply->texture_count > 1)
        host_log(model->host, TRL_LOG_WARNING,
                 "%s: it has %zu textures, and the first is used for all faces; export it as glTF "
                 "or OBJ",
                 model->name, ply->texture_count);
    return model_read_texture(model->host, model->name, ply->texture, &part->albedo, error);
}

/* COLLADA's exporters disagree on whether 0 is clear or opaque. Where there is a texture, exporters
 * of all these formats write 0 to mean that the texture decides. */
bool material_assimp_is_clear(const model_file *model, const struct aiMaterial *material) {
    static const enum aiTextureType maps[] = {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR,
                                              aiTextureType_OPACITY};
    float opacity = 1;
    assimp.aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);
    if (opacity != 0 || model->format == MODEL_COLLADA)
        return false;
    struct aiString name;
    for (size_t k = 0; k < COUNT_OF(maps); k++)
        if (texture_name(material, maps[k], &name))
            return false;
    return true;
}

trl_status material_read_assimp(const material_reader *reader, trl_error *error) {
    model_part *part = reader->part;
    trl_material_uniforms *uniforms = &part->material;
    TRY(read_ply_texture(reader->model, part, error));
    TRY(load_texture(reader, aiTextureType_DIFFUSE, &part->albedo, error));
    TRY(load_texture(reader, aiTextureType_BASE_COLOR, &part->albedo, error));
    TRY(load_texture(reader, aiTextureType_NORMALS, &part->normal_map, error));
    read_colours(reader);
    TRY(merge_opacity(reader, error));
    part->takes_alpha = true;
    /* These formats do not say which faces matter. */
    uniforms->flags = TRL_MATERIAL_TWO_SIDED;
    uniforms->tint[ALPHA] = 1;
    uniforms->roughness = ASSUMED_ROUGHNESS;
    uniforms->metallic = metallic_factor(reader->material);
    uniforms->alpha_cutoff = has_clear_texels(&part->albedo) ? DEFAULT_ALPHA_CUTOFF : 0;
    return merge_roughness_and_metal(reader, error);
}

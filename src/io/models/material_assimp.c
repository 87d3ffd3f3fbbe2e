/* The materials of OBJ and FBX. They keep opacity, roughness and metal in a grey texture each,
 * where a part has them in channels of its two maps, as glTF does. */
#include "io/models/material.h"

#include <string.h>

/* Their shininess means little, so it is not read. */
#define ASSUMED_ROUGHNESS 0.9f

static uint8_t *texel_at(const trl_image *image, size_t x, size_t y) {
    return (uint8_t *)image->pixels + CHANNELS * (y * image->width + x);
}

/* The texel of `from` that lies over texel (x, y) of `to`, which may have another size. */
static const uint8_t *texel_over(const trl_image *from, const trl_image *to, size_t x, size_t y) {
    return texel_at(from, x * from->width / to->width, y * from->height / to->height);
}

static trl_status merge_opacity(const material_reader *reader, trl_error *error) {
    trl_image opacity = {0};
    TRY(material_load_texture(reader, aiTextureType_OPACITY, &opacity, error));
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
    TRY(material_load_texture(reader, aiTextureType_DIFFUSE_ROUGHNESS, map, error));
    TRY(material_load_texture(reader, aiTextureType_METALNESS, &metal, error));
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

trl_status material_read_obj_fbx(const material_reader *reader, trl_error *error) {
    model_part *part = reader->part;
    trl_material_uniforms *uniforms = &part->material;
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

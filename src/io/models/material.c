/* A model's materials and textures. */
#include "io/models/model.h"
#include "io/pictures/texture.h"

#include <string.h>

static float number_of(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float fallback) {
    float value;
    return assimp.aiGetMaterialFloatArray(material, key, type, index, &value, NULL) ==
                   aiReturn_SUCCESS
               ? value
               : fallback;
}

static const struct aiTexture *embedded(const struct aiScene *scene, const char *name) {
    if (name[0] == '*') {
        unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (unsigned k = 0; k < scene->mNumTextures; k++)
        if (strcmp(scene->mTextures[k]->mFilename.data, name) == 0)
            return scene->mTextures[k];
    return NULL;
}

/* Leaves the image empty if the material has no such texture. */
static trl_status load_texture(const model_file *m, const struct aiMaterial *material,
                               enum aiTextureType type, model_part *part, trl_image *image,
                               trl_error *error) {
    struct aiString name;
    unsigned uv_set = 0;
    enum aiTextureMapMode wraps[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (image->pixels || assimp.aiGetMaterialTexture(material, type, 0, &name, NULL, &uv_set, NULL,
                                                     NULL, wraps, NULL) != aiReturn_SUCCESS)
        return TRL_OK;
    if (part->albedo.pixels && uv_set != part->uv_set) {
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: texture %s uses other coordinates than the colour does, and is left out",
                 m->name, name.data);
        return TRL_OK;
    }
    part->uv_set = uv_set;
    part->clamps |= wraps[0] != aiTextureMapMode_Wrap || wraps[1] != aiTextureMapMode_Wrap;
    const struct aiTexture *inside = embedded(m->scene, name.data);
    if (inside && inside->mHeight)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "texture %s is embedded as raw texels, which is not supported", name.data);
    if (inside)
        return decode_image(m->host, name.data, inside->pcData, inside->mWidth, image, error);
    char path[PATH_SIZE];
    file_bytes contents;
    TRY(model_neighbour(m->name, name.data, path, error));
    TRY(file_read(m->host, path, MAX_MODEL_FILE, &contents, error));
    trl_status status = decode_image(m->host, path, contents.bytes, contents.size, image, error);
    host_free(m->host, contents.bytes);
    return status;
}

static bool has_clear_texels(const trl_image *image) {
    for (size_t k = 0; k < (size_t)image->width * image->height; k++)
        if (image->pixels[4 * k + 3] < 128)
            return true;
    return false;
}

/* The texel of `from` that lies over texel (x, y) of `to`. */
static const uint8_t *texel_over(const trl_image *from, const trl_image *to, size_t x, size_t y) {
    return from->pixels +
           4 * (y * from->height / to->height * from->width + x * from->width / to->width);
}

/* OBJ and FBX keep opacity in a texture of its own. */
static trl_status merge_opacity(const model_file *m, const struct aiMaterial *material,
                                model_part *part, trl_error *error) {
    trl_image opacity = {0}, *albedo = &part->albedo;
    TRY(load_texture(m, material, aiTextureType_OPACITY, part, &opacity, error));
    if (!opacity.pixels)
        return TRL_OK;
    size_t channel = has_clear_texels(&opacity) ? 3 : 0;
    bool alone = !albedo->pixels;
    if (alone)
        *albedo = opacity;
    for (size_t y = 0; y < albedo->height; y++)
        for (size_t x = 0; x < albedo->width; x++) {
            uint8_t *to = (uint8_t *)albedo->pixels + 4 * (y * albedo->width + x);
            to[3] = texel_over(&opacity, albedo, x, y)[channel];
            if (alone)
                memset(to, 255, 3);
        }
    if (!alone)
        host_free(m->host, opacity.pixels);
    return TRL_OK;
}

/* They keep roughness and metal in a grey texture each, where glTF has green and blue of one. */
static trl_status merge_surface(const model_file *m, const struct aiMaterial *material,
                                model_part *part, trl_error *error) {
    trl_image metal = {0}, *map = &part->surface_map;
    TRY(load_texture(m, material, aiTextureType_DIFFUSE_ROUGHNESS, part, map, error));
    TRY(load_texture(m, material, aiTextureType_METALNESS, part, &metal, error));
    bool rough = map->pixels != NULL;
    if (!rough && !metal.pixels)
        return TRL_OK;
    if (rough)
        part->material.roughness = 1;
    else
        *map = metal;
    if (metal.pixels)
        part->material.metallic = 1;
    for (size_t y = 0; y < map->height; y++)
        for (size_t x = 0; x < map->width; x++) {
            uint8_t *to = (uint8_t *)map->pixels + 4 * (y * map->width + x);
            to[1] = rough ? to[0] : 255;
            to[2] = metal.pixels ? *texel_over(&metal, map, x, y) : 255;
            to[3] = 255;
        }
    if (rough)
        host_free(m->host, metal.pixels);
    return TRL_OK;
}

static double element(const json_t *list, size_t index, double fallback) {
    return json_is_number(json_array_get(list, index))
               ? json_number_value(json_array_get(list, index))
               : fallback;
}
static float member(const json_t *object, const char *key, float fallback) {
    return json_is_number(json_object_get(object, key))
               ? (float)json_number_value(json_object_get(object, key))
               : fallback;
}

/* A vertex has one pair of coordinates, so the first texture's transform holds for all of them. */
static const json_t *shared_transform(const model_file *m, const json_t *material,
                                      const model_part *part) {
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness"), *shared = NULL,
                 *textures[] = {json_object_get(pbr, "baseColorTexture"),
                                json_object_get(material, "normalTexture"),
                                json_object_get(pbr, "metallicRoughnessTexture")};
    bool chosen = false, differ = false;
    for (size_t k = 0; k < COUNT_OF(textures); k++) {
        const json_t *own =
            json_object_get(json_object_get(textures[k], "extensions"), "KHR_texture_transform");
        if (!chosen)
            shared = own, chosen = textures[k] != NULL;
        differ |= textures[k] && own != shared && !json_equal(own, shared);
    }
    if (differ)
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: material \"%s\" has more than one texture transform, and the first is used "
                 "for all its maps",
                 m->name, part->name);
    return shared;
}

static void read_gltf_details(const model_file *m, const json_t *material, model_part *part) {
    trl_material_uniforms *u = &part->material;
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    /* With no material glTF asks for bare metal, which nobody means. */
    u->metallic = member(pbr, "metallicFactor", pbr ? 1 : 0);
    u->roughness = member(pbr, "roughnessFactor", 1);
    u->normal_scale = member(json_object_get(material, "normalTexture"), "scale", 1);
    u->flags = json_is_true(json_object_get(material, "doubleSided")) ? TRL_MATERIAL_TWO_SIDED : 0;
    bool masked = mode && strcmp(mode, "MASK") == 0, blended = mode && strcmp(mode, "BLEND") == 0;
    part->takes_alpha = masked || blended;
    u->alpha_cutoff = masked ? member(material, "alphaCutoff", 0.5f)
                      : blended && has_clear_texels(&part->albedo) ? 0.5f
                                                                   : 0;
    if (blended && u->tint[3] < 1 && u->alpha_cutoff == 0)
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: nothing is blended, so the see-through material \"%s\" is drawn opaque",
                 m->name, part->name);
    u->tint[3] = masked ? MAX(u->tint[3], 1e-6f) : 1;
    if (json_object_get(material, "emissiveTexture")) {
        memset(u->emissive, 0, sizeof u->emissive);
        host_log(m->host, TRL_LOG_WARNING,
                 "%s: emissive textures are not drawn, so material \"%s\" does not glow", m->name,
                 part->name);
    }
    const json_t *moved = shared_transform(m, material, part);
    const json_t *scale = json_object_get(moved, "scale"),
                 *offset = json_object_get(moved, "offset");
    double angle = member(moved, "rotation", 0), x = element(scale, 0, 1), y = element(scale, 1, 1);
    vector_store_floats((vector){x * cos(angle), y * sin(angle), element(offset, 0, 0)},
                        part->uv_transform[0]);
    vector_store_floats((vector){-x * sin(angle), y * cos(angle), element(offset, 1, 0)},
                        part->uv_transform[1]);
}

trl_status model_material(const model_file *m, unsigned index, model_part *part, trl_error *error) {
    const struct aiMaterial *material = m->scene->mMaterials[index];
    trl_material_uniforms *u = &part->material;
    *u = trl_material_default();
    part->uv_transform[0][0] = part->uv_transform[1][1] = 1;
    TRY(load_texture(m, material, aiTextureType_DIFFUSE, part, &part->albedo, error));
    TRY(load_texture(m, material, aiTextureType_BASE_COLOR, part, &part->albedo, error));
    TRY(load_texture(m, material, aiTextureType_NORMALS, part, &part->normal_map, error));
    struct aiColor4D colour;
    if (assimp.aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &colour) == aiReturn_SUCCESS &&
        (m->gltf.root || !part->albedo.pixels))
        memcpy(u->tint, &colour, sizeof u->tint);
    if (assimp.aiGetMaterialColor(material, AI_MATKEY_COLOR_EMISSIVE, &colour) == aiReturn_SUCCESS)
        memcpy(u->emissive, &colour, sizeof u->emissive);
    if (m->gltf.root) {
        TRY(load_texture(m, material, aiTextureType_UNKNOWN, part, &part->surface_map, error));
        TRY(load_texture(m, material, aiTextureType_METALNESS, part, &part->surface_map, error));
        struct aiString name = {0};
        assimp.aiGetMaterialString(material, AI_MATKEY_NAME, &name);
        read_gltf_details(m,
                          name.data[0] == '#'
                              ? json_array_get(json_object_get(m->gltf.root, "materials"),
                                               strtoul(name.data + 1, NULL, 10))
                              : NULL,
                          part);
    } else {
        /* These formats do not say which faces matter, and their shininess means little. */
        TRY(merge_opacity(m, material, part, error));
        part->takes_alpha = true;
        u->flags = TRL_MATERIAL_TWO_SIDED, u->tint[3] = 1, u->roughness = 0.9f;
        u->metallic = number_of(material, AI_MATKEY_METALLIC_FACTOR, 0);
        u->alpha_cutoff = has_clear_texels(&part->albedo) ? 0.5f : 0;
        TRY(merge_surface(m, material, part, error));
    }
    if (u->alpha_cutoff > 0 && u->flags & TRL_MATERIAL_TWO_SIDED)
        u->translucency = 0.3f;
    return TRL_OK;
}

/* The materials of glTF. Assimp finds their textures, and the rest is read from the JSON itself. */
#include "io/models/material.h"

#include <string.h>

#define MIN_TINT_ALPHA 1e-6f

static double number_or(const json_t *value, double fallback) {
    return json_is_number(value) ? json_number_value(value) : fallback;
}

static float member_or(const json_t *object, const char *key, float fallback) {
    return (float)number_or(json_object_get(object, key), fallback);
}

/* NULL for the one that Assimp makes for a mesh that has none. */
static const json_t *find_json(const material_reader *reader) {
    struct aiString name = {0};
    assimp.aiGetMaterialString(reader->material, AI_MATKEY_NAME, &name);
    const json_t *materials = json_object_get(reader->model->gltf.root, "materials");
    return json_array_get(materials, gltf_material_index(name.data));
}

static void read_factors(const json_t *material, trl_material_uniforms *uniforms) {
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    /* With no material glTF asks for bare metal, which nobody means. */
    uniforms->metallic = member_or(pbr, "metallicFactor", pbr ? 1 : 0);
    uniforms->roughness = member_or(pbr, "roughnessFactor", 1);
    uniforms->normal_scale = member_or(json_object_get(material, "normalTexture"), "scale", 1);
    bool two_sided = json_is_true(json_object_get(material, "doubleSided"));
    uniforms->flags = two_sided ? TRL_MATERIAL_TWO_SIDED : 0;
}

/* Nothing is blended, so a blended material is cut out if its texture allows, or else opaque. */
static void read_alpha_mode(const material_reader *reader, const json_t *material) {
    model_part *part = reader->part;
    trl_material_uniforms *uniforms = &part->material;
    const char *mode = json_string_value(json_object_get(material, "alphaMode"));
    bool masked = mode && strcmp(mode, "MASK") == 0;
    bool blended = mode && strcmp(mode, "BLEND") == 0;
    part->takes_alpha = masked || blended;
    if (masked) {
        uniforms->alpha_cutoff = member_or(material, "alphaCutoff", DEFAULT_ALPHA_CUTOFF);
        uniforms->tint[ALPHA] = MAX(uniforms->tint[ALPHA], MIN_TINT_ALPHA);
        return;
    }
    bool cut_out = blended && has_clear_texels(&part->albedo);
    uniforms->alpha_cutoff = cut_out ? DEFAULT_ALPHA_CUTOFF : 0;
    if (blended && !cut_out && uniforms->tint[ALPHA] < 1)
        host_log(reader->model->host, TRL_LOG_WARNING,
                 "%s: nothing is blended, so the see-through material \"%s\" is drawn opaque",
                 reader->model->name, part->name);
    uniforms->tint[ALPHA] = 1;
}

/* Its factor alone would make all of the material glow. */
static void drop_emissive_texture(const material_reader *reader, const json_t *material) {
    model_part *part = reader->part;
    if (!json_object_get(material, "emissiveTexture"))
        return;
    memset(part->material.emissive, 0, sizeof part->material.emissive);
    host_log(reader->model->host, TRL_LOG_WARNING,
             "%s: emissive textures are not drawn, so material \"%s\" does not glow",
             reader->model->name, part->name);
}

/* A vertex has one pair of coordinates, so the first texture's transform holds for all of them. */
static const json_t *choose_transform(const material_reader *reader, const json_t *material) {
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    const json_t *textures[] = {json_object_get(pbr, "baseColorTexture"),
                                json_object_get(material, "normalTexture"),
                                json_object_get(pbr, "metallicRoughnessTexture")};
    const json_t *chosen = NULL;
    bool is_first = true;
    bool any_differs = false;
    for (size_t k = 0; k < COUNT_OF(textures); k++) {
        if (!textures[k])
            continue;
        const json_t *transform = gltf_extension(textures[k], "KHR_texture_transform");
        if (is_first)
            chosen = transform;
        else if (transform != chosen && !json_equal(transform, chosen))
            any_differs = true;
        is_first = false;
    }
    if (any_differs)
        host_log(reader->model->host, TRL_LOG_WARNING,
                 "%s: material \"%s\" has more than one texture transform, and the first is used "
                 "for all its maps",
                 reader->model->name, reader->part->name);
    return chosen;
}

static void read_uv_transform(const json_t *transform, float rows[2][3]) {
    const json_t *scale = json_object_get(transform, "scale");
    const json_t *offset = json_object_get(transform, "offset");
    double scale_u = number_or(json_array_get(scale, 0), 1);
    double scale_v = number_or(json_array_get(scale, 1), 1);
    double offset_u = number_or(json_array_get(offset, 0), 0);
    double offset_v = number_or(json_array_get(offset, 1), 0);
    double angle = member_or(transform, "rotation", 0);
    vector_store_floats((vector){scale_u * cos(angle), scale_v * sin(angle), offset_u}, rows[0]);
    vector_store_floats((vector){-scale_u * sin(angle), scale_v * cos(angle), offset_v}, rows[1]);
}

trl_status material_read_gltf(const material_reader *reader, trl_error *error) {
    model_part *part = reader->part;
    /* Versions of Assimp file the roughness and metal map under one type or the other. */
    TRY(material_load_texture(reader, aiTextureType_UNKNOWN, &part->surface_map, error));
    TRY(material_load_texture(reader, aiTextureType_METALNESS, &part->surface_map, error));
    const json_t *material = find_json(reader);
    read_factors(material, &part->material);
    read_alpha_mode(reader, material);
    drop_emissive_texture(reader, material);
    read_uv_transform(choose_transform(reader, material), part->uv_transform);
    return TRL_OK;
}

/* The materials of glTF, from the file's own JSON. */
#include "io/models/gltf_format.h"
#include "io/models/material.h"

#include <string.h>

#define MIN_TINT_ALPHA 1e-6f

static double number_or(const json_t *value, double fallback) {
    return json_is_number(value) ? json_number_value(value) : fallback;
}

static float member_or(const json_t *object, const char *key, float fallback) {
    return (float)number_or(json_object_get(object, key), fallback);
}

/* Leaves the values that the list lacks as they are. */
static void read_numbers(const json_t *object, const char *key, float *values, size_t count) {
    const json_t *list = json_object_get(object, key);
    for (size_t k = 0; k < count; k++)
        values[k] = (float)number_or(json_array_get(list, k), values[k]);
}

const json_t *material_json(const model_file *model, const struct aiMaterial *material) {
    struct aiString name = {0};
    assimp.aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    return gltf_material(&model->gltf, name.data);
}

static void read_tint(const json_t *material, float tint[CHANNELS]) {
    const json_t *specular = gltf_extension(material, SPECULAR_GLOSSINESS);
    if (specular)
        read_numbers(specular, "diffuseFactor", tint, CHANNELS);
    else
        read_numbers(json_object_get(material, "pbrMetallicRoughness"), "baseColorFactor", tint,
                     CHANNELS);
}

static bool has_alpha_mode(const json_t *material, const char *mode) {
    return strcmp(gltf_text(material, "alphaMode"), mode) == 0;
}

bool material_gltf_is_clear(const json_t *material) {
    float tint[CHANNELS] = {1, 1, 1, 1};
    read_tint(material, tint);
    if (has_alpha_mode(material, "MASK"))
        return tint[ALPHA] < member_or(material, "alphaCutoff", DEFAULT_ALPHA_CUTOFF);
    return has_alpha_mode(material, "BLEND") && tint[ALPHA] <= 0;
}

static void read_factors(const json_t *material, trl_material_uniforms *uniforms) {
    const json_t *pbr = json_object_get(material, "pbrMetallicRoughness");
    read_tint(material, uniforms->tint);
    read_numbers(material, "emissiveFactor", uniforms->emissive, COUNT_OF(uniforms->emissive));
    const json_t *strength = gltf_extension(material, "KHR_materials_emissive_strength");
    for (size_t c = 0; c < COUNT_OF(uniforms->emissive); c++)
        uniforms->emissive[c] *= member_or(strength, "emissiveStrength", 1);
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
    bool masked = has_alpha_mode(material, "MASK");
    bool blended = has_alpha_mode(material, "BLEND");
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

static const json_t *transform_json(const json_t *map) {
    return gltf_extension(map, "KHR_texture_transform");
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

void material_gltf_transform(const model_file *model, unsigned index, uv_transform *transform) {
    const json_t *map = gltf_first_map(material_json(model, model->scene->mMaterials[index]));
    if (transform_json(map))
        read_uv_transform(transform_json(map), transform->rows);
}

static bool repeats(const gltf_copy *gltf, const json_t *map) {
    const json_t *texture = gltf_follow(gltf, map, "index", "textures");
    const json_t *sampler = gltf_follow(gltf, texture, "sampler", "samplers");
    return member_or(sampler, "wrapS", GLTF_REPEAT) == GLTF_REPEAT &&
           member_or(sampler, "wrapT", GLTF_REPEAT) == GLTF_REPEAT;
}

static trl_status read_maps(const material_reader *reader, const json_t *material,
                            trl_error *error) {
    model_file *model = reader->model;
    model_part *part = reader->part;
    trl_image *images[GLTF_MAPS] = {[GLTF_COLOUR_MAP] = &part->albedo,
                                    [GLTF_NORMAL_MAP] = &part->normal_map,
                                    [GLTF_SURFACE_MAP] = &part->surface_map};
    const json_t *first = gltf_first_map(material);
    read_uv_transform(transform_json(first), part->uv_transform.rows);
    bool transforms_differ = false;
    for (int k = 0; k < GLTF_MAPS; k++) {
        const json_t *map = gltf_map(material, k);
        if (!map)
            continue;
        if (gltf_uv_set(map) != gltf_uv_set(first)) {
            host_log(model->host, TRL_LOG_WARNING,
                     "%s: texture %zu uses other coordinates than the first map of material \"%s\" "
                     "does, and is left out",
                     model->name, gltf_size(map, "index"), part->name);
            continue;
        }
        uv_transform own;
        read_uv_transform(transform_json(map), own.rows);
        transforms_differ |= !transforms_match(&own, &part->uv_transform);
        part->clamps |= !repeats(&model->gltf, map);
        TRY(gltf_read_map(&model->gltf, map, images[k], error));
    }
    if (transforms_differ)
        material_warn_of_transforms(reader);
    return TRL_OK;
}

trl_status material_read_gltf(const material_reader *reader, trl_error *error) {
    model_part *part = reader->part;
    const json_t *material = material_json(reader->model, reader->material);
    TRY(read_maps(reader, material, error));
    read_factors(material, &part->material);
    read_alpha_mode(reader, material);
    drop_emissive_texture(reader, material);

    const json_t *specular = gltf_extension(material, SPECULAR_GLOSSINESS);
    if (!specular)
        return TRL_OK;
    specular_factors factors = {{1, 1, 1}, member_or(specular, "glossinessFactor", 1)};
    read_numbers(specular, "specularFactor", factors.colour, COUNT_OF(factors.colour));
    return material_from_specular(reader->model->host, part, factors, error);
}

/* Finding a glTF material's maps, and reading their images. */
#include "io/common/text.h"
#include "io/models/gltf.h"
#include "io/pictures/texture.h"

#define IMAGE_NAME_SIZE 32

const json_t *gltf_map(const json_t *material, int map) {
    if (map == GLTF_NORMAL_MAP)
        return json_object_get(material, "normalTexture");
    bool is_colour = map == GLTF_COLOUR_MAP;
    const json_t *specular = gltf_extension(material, SPECULAR_GLOSSINESS);
    if (specular)
        return json_object_get(specular,
                               is_colour ? "diffuseTexture" : "specularGlossinessTexture");
    const json_t *metallic = json_object_get(material, "pbrMetallicRoughness");
    return json_object_get(metallic, is_colour ? "baseColorTexture" : "metallicRoughnessTexture");
}

const json_t *gltf_first_map(const json_t *material) {
    for (int map = 0; map < GLTF_MAPS; map++)
        if (gltf_map(material, map))
            return gltf_map(material, map);
    return NULL;
}

size_t gltf_uv_set(const json_t *map) {
    const json_t *transform = gltf_extension(map, "KHR_texture_transform");
    return gltf_size(json_object_get(transform, "texCoord") ? transform : map, "texCoord");
}

static trl_status read_image(gltf_copy *copy, const json_t *index, trl_image *image,
                             trl_error *error) {
    const json_t *source = gltf_item(copy, "images", index);
    const char *uri = gltf_text(source, "uri");
    if (uri[0] && !starts_with(uri, "data:"))
        return model_read_texture(copy->host, copy->name, uri, image, error);

    char name[IMAGE_NAME_SIZE];
    snprintf(name, sizeof name, "image %lld", (long long)json_integer_value(index));
    file_bytes encoded;
    if (uri[0])
        TRY(gltf_read_uri(copy, uri, &encoded, error));
    else
        TRY(gltf_view_bytes(copy, source, &encoded, error));
    trl_status status = texture_decode(copy->host, name, encoded.bytes, encoded.size, image, error);
    if (uri[0])
        host_free(copy->host, encoded.bytes);
    return status;
}

trl_status gltf_read_map(gltf_copy *copy, const json_t *map, trl_image *image, trl_error *error) {
    const json_t *texture = gltf_follow(copy, map, "index", "textures");
    if (!texture && json_object_get(map, "index"))
        return FAIL(error, TRL_ERROR_FORMAT, "a material names a texture that is not there");
    const json_t *source = json_object_get(texture, "source");
    if (!source)
        source = json_object_get(gltf_extension(texture, "EXT_texture_webp"), "source");
    if (source)
        return read_image(copy, source, image, error);
    if (json_object_size(json_object_get(texture, "extensions")))
        host_log(copy->host, TRL_LOG_WARNING,
                 "%s: texture %zu is left out, since it has no PNG, JPEG or WebP image", copy->name,
                 gltf_size(map, "index"));
    return TRL_OK;
}

#include "io/models/draco_shim.h"

#include <cstdio>
#include <draco/compression/decode.h>
#include <exception>

struct draco_mesh {
    draco::Mesh decoded;
};

draco_mesh *draco_decode(const uint8_t *bytes, size_t size, char *why, size_t why_size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        std::unique_ptr<draco_mesh> mesh(new draco_mesh);
        draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh->decoded);
        if (status.ok())
            return mesh.release();
        std::snprintf(why, why_size, "%s", status.error_msg());
    } catch (const std::exception &) {
        std::snprintf(why, why_size, "it needs more memory than there is");
    }
    return nullptr;
}

void draco_free(draco_mesh *mesh) {
    delete mesh;
}

size_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->decoded.num_points();
}

size_t draco_triangle_count(const draco_mesh *mesh) {
    return mesh->decoded.num_faces();
}

void draco_read_indices(const draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face)
        for (draco::PointIndex corner : mesh->decoded.face(face))
            *indices++ = corner.value();
}

bool draco_read_attribute(draco_mesh *mesh, uint32_t id, size_t components, float *values) {
    int32_t index = mesh->decoded.GetAttributeIdByUniqueId(id);
    if (index < 0)
        return false;
    draco::PointAttribute *attribute = mesh->decoded.attribute(index);
    attribute->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->decoded.num_points(); ++point) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() ||
            !attribute->ConvertValue(value, static_cast<int8_t>(components), values))
            return false;
        values += components;
    }
    return true;
}

#include "props/meshopt_shim.h"

#include <meshoptimizer.h>
#include <new>

/* An error as large as the mesh, so that only the number of indices stops the simplifier. */
static const float ANY_ERROR = 1;
static const unsigned NO_OPTIONS = 0;

bool shim_weld_indices(vertex_positions positions, uint32_t *indices, size_t index_count) {
    try {
        meshopt_generateShadowIndexBuffer(indices, indices, index_count, positions.first,
                                          positions.count, sizeof(float[3]), positions.stride);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}

bool shim_simplify(vertex_positions positions, uint32_t *indices, size_t *index_count,
                   size_t target, float *relative_error) {
    try {
        *index_count =
            meshopt_simplify(indices, indices, *index_count, positions.first, positions.count,
                             positions.stride, target, ANY_ERROR, NO_OPTIONS, relative_error);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}

bool shim_simplify_sloppy(vertex_positions positions, uint32_t *indices, size_t *index_count,
                          size_t target) {
    try {
        *index_count =
            meshopt_simplifySloppy(indices, indices, *index_count, positions.first, positions.count,
                                   positions.stride, target, ANY_ERROR, nullptr);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}

#include "lidar/shapes.h"

#include "rays/triangles.h"

#define WORD_BITS 32

size_t shape_units(const model *m) {
    return triangle_count(m) * (UNITS_OF(gpu_trace_triangle) + UNITS_OF(bvh_node) / 2);
}

/* As gpu_trace_triangle has it. */
static uvec4 add_mask(trace_heap *heap, const cutout *cut) {
    const trl_image *image = &cut->image;
    if (!image->pixels)
        return (uvec4){0};
    size_t texels = (size_t)image->width * image->height;
    uint32_t place = heap_add(heap, NULL, divide_up(texels, WORD_BITS) * sizeof(uint32_t));
    if (heap->failed)
        return (uvec4){0};
    uint32_t *bits = (void *)(heap->fresh.items + (place - heap->sent));
    for (size_t k = 0; k < texels; k++)
        if ((float)image->pixels[4 * k + 3] >= cut->cutoff * 255)
            bits[k / WORD_BITS] |= 1u << k % WORD_BITS;
    return (uvec4){place, image->width, image->height, 0};
}

static vec4 with_w(vector v, float w) {
    return (vec4){(float)v.x, (float)v.y, (float)v.z, w};
}

static void add_triangles(trace_heap *heap, const model_pools *pools, const model *m,
                          const model_part *part, uvec4 mask) {
    const trl_vertex *vertices = trl_mesh_pool_vertices(pools->meshes, NULL);
    const uint32_t *indices =
        trl_mesh_pool_indices(pools->meshes, NULL) + part->cluster.index_offset;
    for (size_t k = 0; k < part->cluster.index_count; k += 3) {
        const trl_vertex *a = &vertices[indices[k]];
        const trl_vertex *b = &vertices[indices[k + 1]];
        const trl_vertex *c = &vertices[indices[k + 2]];
        vector corner = vertex_position(a);
        gpu_trace_triangle triangle = {with_w(subtract(corner, m->centre), a->uv[0]),
                                       with_w(subtract(vertex_position(b), corner), b->uv[0]),
                                       with_w(subtract(vertex_position(c), corner), c->uv[0]),
                                       {a->uv[1], b->uv[1], c->uv[1], part->albedo},
                                       mask};
        heap_add(heap, &triangle, sizeof triangle);
    }
}

uint32_t shape_add(trace_heap *heap, const model_pools *pools, const model *m) {
    uvec4 masks[TRL_MAX_PARTS];
    for (size_t k = 0; k < m->part_count; k++)
        masks[k] = add_mask(heap, &m->parts[k].cut);
    item_children triangles = {child_of(CHILD_TRIANGLE, heap_units(heap)),
                               UNITS_OF(gpu_trace_triangle)};
    for (size_t k = 0; k < m->part_count; k++)
        add_triangles(heap, pools, m, &m->parts[k], masks[k]);
    const bvh *tree = m->triangles;
    return heap_add_tree(heap, tree, triangles, (float)tree->extent * BVH_ROUNDING);
}

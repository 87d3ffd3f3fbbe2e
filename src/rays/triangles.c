#include "rays/triangles.h"

#include "rays/sphere.h"

size_t triangle_count(const model *m) {
    size_t count = 0;
    for (size_t part = 0; part < m->part_count; part++)
        count += m->parts[part].cluster.index_count / 3;
    return count;
}

typedef struct mesh_view {
    const model *model;
    const trl_vertex *vertices;
    const uint32_t *indices;
} mesh_view;

static mesh_view view_of(const model_pools *pools, const model *m) {
    return (mesh_view){m, trl_mesh_pool_vertices(pools->meshes, NULL),
                       trl_mesh_pool_indices(pools->meshes, NULL)};
}

static const uint32_t *corners_of(const mesh_view *mesh, size_t triangle, uint32_t *part) {
    const model_part *parts = mesh->model->parts;
    size_t index = 3 * triangle;
    for (*part = 0; index >= parts[*part].cluster.index_count; ++*part)
        index -= parts[*part].cluster.index_count;
    return mesh->indices + parts[*part].cluster.index_offset + index;
}

/* NULL when out of memory. */
static bvh_item *box_triangles(const model_pools *pools, const model *m, size_t count) {
    bvh_item *items = NEW_RAW(pools->host, bvh_item, count);
    mesh_view mesh = view_of(pools, m);
    for (size_t k = 0; items && k < count; k++) {
        uint32_t part;
        const uint32_t *corners = corners_of(&mesh, k, &part);
        box around = box_empty();
        for (int corner = 0; corner < 3; corner++)
            box_include(&around,
                        subtract(vertex_position(&mesh.vertices[corners[corner]]), m->centre));
        items[k] = bvh_item_of(around, k);
    }
    return items;
}

/* The props are locked before and after, but not while the tree is built. */
static void build_tree(tracer *t, const layer *l, size_t variant) {
    const model_pools *pools = &t->props->pools;
    if (l->removed || l->models[variant]->triangles)
        return;
    model *m = l->models[variant];
    size_t count = triangle_count(m);
    bvh_frame frame = {m->centre, WORLD_AXES};
    bvh_item *items = box_triangles(pools, m, count);
    tracer_unlock_props(t);
    bvh *tree = items ? bvh_build(pools->host, &frame, items, count) : NULL;
    host_free(pools->host, items);
    tracer_lock_props(t);
    if (!tree)
        (void)FAIL_MEMORY(&t->s.reader.error);
    else if (l->removed)
        host_free(pools->host, tree);
    else
        m->triangles = tree;
}

bool prepare_triangles(tracer *t, const layer *l) {
    tracer_lock_props(t);
    for (size_t k = 0; k < l->model_count && !l->removed && !tracer_failed(t); k++) {
        if (l->models[k]->triangles)
            continue;
        tracer_unlock_props(t);
        mutex_lock(&t->cache->model_lock);
        tracer_lock_props(t);
        build_tree(t, l, k);
        mutex_unlock(&t->cache->model_lock);
    }
    return !l->removed && !tracer_failed(t);
}

/* Moller and Trumbore, 1997. Lowers `distance`, or leaves it if the triangle is just as far. */
static bool ray_meets_triangle(const mesh_view *mesh, const uint32_t *corners, uint32_t part,
                               vector origin, vector direction, double *distance) {
    const trl_vertex *vertices = mesh->vertices;
    vector a = vertex_position(&vertices[corners[0]]);
    vector u = subtract(vertex_position(&vertices[corners[1]]), a);
    vector v = subtract(vertex_position(&vertices[corners[2]]), a);
    vector from = subtract(origin, a);
    vector p = cross(direction, v);
    vector q = cross(from, u);
    double per_volume = 1 / dot(u, p);
    double b = dot(from, p) * per_volume;
    double c = dot(direction, q) * per_volume;
    double along = dot(v, q) * per_volume;
    /* So that no ray slips between two triangles by rounding. */
    const double overlap = 1e-9;
    if (!((b >= -overlap) & (c >= -overlap) & (b + c <= 1 + overlap) & (along >= 0) &
          (along <= *distance)) ||
        !cutout_passes(&mesh->model->parts[part].cut, vertices, corners, b, c))
        return false;
    *distance = along;
    return true;
}

bool ray_meets_instance(const model_pools *pools, const probe *ray, const placed *instance,
                        triangle_hit *hit) {
    basis inverse = basis_inverse(&instance->axes);
    vector origin = into_basis(&inverse, subtract(ray->origin, instance->position));
    vector direction = into_basis(&inverse, ray->direction);
    mesh_view mesh = view_of(pools, instance->model);
    const uint32_t *met = NULL;
    hit->distance = ray->far;
    bvh_walk w;
    bvh_start(&w, instance->model->triangles, subtract(origin, instance->model->centre), direction,
              (vector){0, 0, 0});
    for (uint32_t triangle, part; bvh_next(&w, hit->distance, &triangle);) {
        const uint32_t *corners = corners_of(&mesh, triangle, &part);
        if (!ray_meets_triangle(&mesh, corners, part, origin, direction, &hit->distance))
            continue;
        met = corners;
        hit->part = part;
    }
    if (!met)
        return false;
    vector normal = normalised(from_basis(&inverse, triangle_area(mesh.vertices, met)));
    hit->normal = scaled(normal, dot(normal, ray->direction) > 0 ? -1 : 1);
    hit->position = probe_point(ray, hit->distance);
    return true;
}

bool sphere_meets_instance(const model_pools *pools, const probe *sphere, const placed *instance,
                           triangle_hit *hit) {
    /* A scaled model's own space would squash the sphere, so only its tree is walked there. */
    probe own = *sphere;
    own.origin = subtract(sphere->origin, instance->position);
    basis inverse = basis_inverse(&instance->axes);
    vector per_metre = {length(inverse.x), length(inverse.y), length(inverse.z)};
    mesh_view mesh = view_of(pools, instance->model);
    bool is_met = false;
    bvh_walk w;
    bvh_start(&w, instance->model->triangles,
              subtract(into_basis(&inverse, own.origin), instance->model->centre),
              into_basis(&inverse, own.direction), scaled(per_metre, own.radius));
    for (uint32_t number, part; bvh_next(&w, greater(own.far, 0), &number);) {
        const uint32_t *corners = corners_of(&mesh, number, &part);
        triangle face;
        for (int k = 0; k < 3; k++)
            face.corners[k] =
                from_basis(&instance->axes, vertex_position(&mesh.vertices[corners[k]]));
        double distance = sphere_reaches(&own, &face);
        if (!isfinite(distance) || distance > own.far)
            continue;
        own.far = distance;
        contact touch = sphere_contact(&own, &face);
        *hit =
            (triangle_hit){distance, part, add(instance->position, touch.position), touch.normal};
        is_met = true;
    }
    return is_met;
}

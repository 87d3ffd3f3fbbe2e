#include "vulkan/horizon/horizon.h"

#include "vulkan/horizon/casters.comp.h"

#define HIGHEST_REFERENCE 2e4 /* metres */
#define FETCH_AHEAD 4         /* quads */

_Static_assert(NO_NODE == NO_CASTER, "the core's numbers are passed on as they are");

static const program casters_program = {.compute = SHADER_CODE(casters_comp),
                                        .features = FEATURE_PROPS};
static const shader make_nodes = {&casters_program, 0};

typedef struct plane {
    vector normal;
    double constant;
} plane;

/* As in gpu_caster_quad. */
typedef struct weight_planes {
    plane of_corner[3];
} weight_planes;

void horizon_register(horizon *h, gpu_memory *memory) {
    h->quads.buffer = (gpu_buffer){.sizing = SIZE_GROWS, .per_frame = true};
    h->nodes = (gpu_buffer){.sizing = SIZE_GROWS,
                            .per_frame = true,
                            .texels = VK_FORMAT_R32G32B32A32_UINT,
                            .texel_bytes = sizeof(uvec4),
                            .bindings = BOUND_AT(BINDING_CASTER_NODES)};
    memory_add_buffer(memory, &h->quads.buffer);
    memory_add_buffer(memory, &h->nodes);
}

void horizon_release(horizon *h, const trl_host *host) {
    list_buffer_free(&h->quads, host);
    ARRAY_FREE(host, &h->planes);
}

trl_status horizon_need(const shot *s, gpu *g, trl_error *error) {
    return s->features & FEATURE_SHADOWS ? gpu_compile(g, make_nodes, s->features, error) : TRL_OK;
}

static float reference_height(const shot *s) {
    const trl_body *body = s->world.body;
    double limit =
        body_is_flat(body) ? HIGHEST_REFERENCE : lesser(HIGHEST_REFERENCE, body->radius / 2);
    vector up;
    return (float)clamp(height_and_up(body, s->origin, &up), -limit, limit);
}

void horizon_describe(const horizon *h, const shot *s, gpu_horizon *constants) {
    const trl_body *body = s->world.body;
    float reference = reference_height(s);
    vector on_sphere = s->origin;
    if (body->polar_radius > 0)
        on_sphere.z *= body->radius / body->polar_radius;
    bool is_flat = body_is_flat(body);
    *constants = (gpu_horizon){
        .quads = h->quads.buffer.held.address,
        .nodes = h->nodes.held.address,
        .quad_count = h->quad_count,
        .face_count = s->drawn.terrain->faces->count,
        .reference_height = reference,
        .curvature = is_flat ? 0 : (float)(1 / (body->radius + reference)),
        .origin_rise = (float)(is_flat ? s->origin.z : length(on_sphere) - body->radius),
        .tolerance = (float)penumbra_tolerance(s->drawn.sight) / 2};
}

/* What multiplies z to turn a position at the reference height into a multiple of its normal. */
static double stretch_to_normals(const shot *s) {
    const trl_body *body = s->world.body;
    if (!(body->polar_radius > 0))
        return 1;
    vector up;
    height_and_up(body, s->origin, &up);
    double squash = square(body->polar_radius / body->radius);
    double to_axis = body->radius / sqrt(1 - (1 - squash) * square(up.z));
    double height = reference_height(s);
    return (to_axis + height) / (to_axis * squash + height);
}

static weight_planes planes_of_face(const trl_face_frame *face, vector origin, double stretch) {
    vector corners[3] = {vector_of_floats(face->a), vector_of_floats(face->b),
                         vector_of_floats(face->c)};
    bool is_flat = face->radius == 0;
    /* Flat ground is a cone too, once every point has a z of 1. */
    for (int k = 0; k < 3 && is_flat; k++)
        corners[k] = (vector){corners[k].x - origin.x, corners[k].y - origin.y, 1};
    double volume = dot(corners[0], cross(corners[1], corners[2]));
    weight_planes planes;
    for (int k = 0; k < 3; k++) {
        vector n = scaled(cross(corners[(k + 1) % 3], corners[(k + 2) % 3]), 1 / volume);
        vector normal = {n.x, n.y, is_flat ? 0 : n.z * stretch};
        planes.of_corner[k] = (plane){normal, is_flat ? n.z : dot(normal, origin)};
    }
    return planes;
}

static plane plus(plane a, plane b, double times) {
    return (plane){add_scaled(a.normal, b.normal, times), a.constant + b.constant * times};
}

/* Those of the middle child of one of the four whose middle one has `m`. See planes_of_child in
 * casters.comp for that one's own. */
static weight_planes planes_of_grandchild(const weight_planes *middle, uint32_t child) {
    const plane *m = middle->of_corner;
    weight_planes own = *middle;
    for (uint32_t k = 0; k < 3 && child != MIDDLE_CHILD; k++)
        own.of_corner[k] =
            k == child ? plus((plane){0}, m[(k + 1) % 3], -1) : plus(m[k], m[(k + 2) % 3], 1);
    const plane *w = own.of_corner;
    plane sum = plus(plus(w[0], w[1], 1), w[2], 1);
    return (weight_planes){{plus(sum, w[2], -2), plus(sum, w[0], -2), plus(sum, w[1], -2)}};
}

static void describe_child(gpu_caster_quad *to, uint32_t child, const terrain_quad *quad,
                           uint32_t lane, vector origin) {
    const sibling_measures *m = &quad->measures;
    vector centre = {m->centre.x[lane], m->centre.y[lane], m->centre.z[lane]};
    float *errors = &to->errors.x;
    to->circles[child] = vec4_of(add(centre, subtract(m->origin, origin)), m->radius[lane]);
    errors[child] = m->tile_error[lane];
    to->samples |= (quad->samples >> 8 * lane & UINT8_MAX) << 8 * child;
}

static void describe_root(gpu_caster_quad *to, const terrain *t, uint32_t face, vector origin) {
    const terrain_quad *quad = &t->roots[face / 4];
    describe_child(to, MIDDLE_CHILD, quad, face % 4, origin);
    to->first_slot = quad->nodes[face % 4].slot - MIDDLE_CHILD; /* it may wrap, and wraps back */
    uint32_t across[3];
    for (uint32_t corner = 0; corner < 3; corner++) {
        uint32_t other = t->across[face][(corner + 1) % 3][0];
        across[corner] = other < t->faces->count ? 4 * other + MIDDLE_CHILD : NO_NODE;
    }
    to->children = (uvec4){across[0], across[1], across[2], to->children.w};
}

static void list_quads(horizon *h, const shot *s) {
    const terrain *t = s->drawn.terrain;
    weight_planes *planes = h->planes.items;
    double stretch = stretch_to_normals(s);
    for (uint32_t k = 0; k < h->quad_count; k++) {
        const terrain_caster *caster = &s->drawn.chosen->casters.items[k];
        const uint32_t *children = caster->children;
        if (k + FETCH_AHEAD < h->quad_count && caster[FETCH_AHEAD].quad)
            terrain_quad_prefetch(caster[FETCH_AHEAD].quad);
        gpu_caster_quad quad = {.children = {children[0], children[1], children[2], children[3]},
                                .parent = caster->parent,
                                .morph = caster->morph};
        if (k < t->faces->count) {
            planes[k] = planes_of_face(&t->faces->frames[k], s->origin, stretch);
            describe_root(&quad, t, k, s->origin);
        } else {
            planes[k] = planes_of_grandchild(&planes[caster->parent / 4], caster->parent % 4);
            quad.first_slot = caster->quad->nodes[0].slot;
            for (uint32_t child = 0; child < 4; child++)
                describe_child(&quad, child, caster->quad, child, s->origin);
        }
        for (int corner = 0; corner < 3; corner++) {
            const plane *p = &planes[k].of_corner[corner];
            quad.planes[corner] = vec4_of(p->normal, p->constant);
        }
        list_buffer_append(&h->quads, &quad, sizeof quad);
    }
}

trl_status horizon_need_lists(horizon *h, const shot *s, gpu *g, trl_error *error) {
    size_t count = s->drawn.chosen->casters.count;
    h->quad_count = (uint32_t)count;
    h->shortcut_count = count && s->features & FEATURE_PROPS ? SHORTCUTS : 0;
    if (!ARRAY_RESERVE(g->device.host, &h->planes, count))
        return FAIL_MEMORY(error);
    size_t texels = count * 4 * NODE_TEXELS + h->shortcut_count;
    buffer_need(&h->nodes, texels * sizeof(uvec4));
    TRY(list_buffer_need(&h->quads, g->device.host, count * sizeof(gpu_caster_quad), error));
    list_quads(h, s);
    return TRL_OK;
}

trl_status horizon_record_uploads(horizon *h, recorder *to, trl_error *error) {
    return list_buffer_record(&h->quads, to, error);
}

trl_status horizon_record_step(const horizon *h, uint32_t step, recorder *to, trl_error *error) {
    if (!h->quad_count)
        return TRL_OK;
    casters_push values = {.step = step};
    uint32_t shortcuts = step == CASTER_STEP_REACH ? h->shortcut_count : 0;
    groups count = groups_over_list(4 * (uint64_t)h->quad_count + shortcuts);
    TRY(record_dispatch(to, make_nodes, PUSH(values), count, error));
    if (step == CASTER_STEP_REACH)
        record_next_alongside(to);
    return TRL_OK;
}

/* Routing the main rivers, by a priority flood from the sea (Barnes and others, 2014). */
#include "rivers/rivers.h"

#include "layers/climate.h"

#define NODES_PER_JOB 4096
/* These are slopes between nodes. */
#define ROUTE_NOISE 0.0016     /* it keeps rivers on a plain from running straight */
#define LEAST_FALL 3e-5        /* of any river */
#define STEEPEST_FALL 0.03     /* of one that drains a single node; larger ones cut deeper */
#define LEAST_SHELF 0.0004     /* from the coast down to the first nodes of the sea */
#define SHELF_PER_HILL 0.3     /* more of that, for each metre of the hills there */
#define OFFSHORE_DEPTH 100.0   /* metres */
#define HILLS_PER_CUT 1.3      /* land that a river has cut into stays about as high as it was */
#define RUNOFF_AT_WETTEST 0.04 /* cubic metres a second, from a square kilometre */
#define DRIEST_WITH_RUNOFF 0.22

double root_of_runoff(double added_moisture) {
    double wet = (PLAIN_MOISTURE + added_moisture - DRIEST_WITH_RUNOFF) / (1 - DRIEST_WITH_RUNOFF);
    return sqrt(RUNOFF_AT_WETTEST) * clamp(wet, 0, 1);
}

typedef struct maker {
    const river_desc *desc;
    river_net *net;
    vector *sites;
    uint32_t *order; /* of the land's nodes, upstream */
    size_t order_count;
    uint64_t *heap; /* a height's ordered bits, and then a node */
    size_t heap_count;
    float *areas; /* in nodes; 0 until the flood reaches one */
} maker;

static trl_status sample_land(void *user, size_t first, size_t count, trl_error *error) {
    const maker *m = user;
    const river_land *land = &m->desc->land;
    return land->sample(land->user, count, m->sites + first, m->net->nodes + first, error);
}

static trl_status make_patterns(void *user, size_t first, size_t count, trl_error *error) {
    const maker *m = user;
    for (size_t k = first; k < first + count; k++)
        if (!valleys_make(m->desc->host, (uint32_t)k, &m->net->patterns[k]))
            return FAIL_MEMORY(error);
    return TRL_OK;
}

static double chance_of(const river_net *net, uint32_t node, uint64_t purpose) {
    uint64_t random = hash_pair(net->seed + purpose, node);
    return random_unit(&random);
}

static void push(maker *m, uint32_t node) {
    const double steps_per_metre = 16;
    double height =
        m->net->nodes[node].level + chance_of(m->net, node, 0) * ROUTE_NOISE * m->net->mesh.spacing;
    uint64_t entry = (uint64_t)clamp(height * steps_per_metre + 0x1p31, 0, UINT32_MAX) << 32 | node;
    size_t k = m->heap_count++;
    for (; k && m->heap[(k - 1) / 2] > entry; k = (k - 1) / 2)
        m->heap[k] = m->heap[(k - 1) / 2];
    m->heap[k] = entry;
    m->areas[node] = 1;
}

static uint32_t pop(maker *m) {
    uint32_t lowest = (uint32_t)m->heap[0];
    uint64_t last = m->heap[--m->heap_count];
    size_t k = 0;
    for (size_t child = 1; child < m->heap_count; child = 2 * k + 1) {
        child += child + 1 < m->heap_count && m->heap[child + 1] < m->heap[child];
        if (m->heap[child] >= last)
            break;
        m->heap[k] = m->heap[child];
        k = child;
    }
    m->heap[k] = last;
    return lowest;
}

static bool is_outlet(const river_net *net, uint32_t node) {
    return net->nodes[node].level < net->sea_level || is_on_rim(&net->mesh, node);
}

/* A shelf keeps the coast away from the nodes, where the valleys can shape it. */
static void start_at_coast(maker *m, uint32_t node) {
    river_net *net = m->net;
    double hills = -1;
    for (int k = 0; k < MOST_NEIGHBOURS; k++) {
        uint32_t other = net->mesh.neighbours[node][k];
        if (other != NO_MESH_NODE && !is_outlet(net, other))
            hills = greater(hills, net->nodes[other].hills);
    }
    m->areas[node] = 1;
    river_node *own = &net->nodes[node];
    own->is_offshore =
        hills < 0 && own->level + HIGHEST_RISE * own->hills < net->sea_level - OFFSHORE_DEPTH;
    if (hills < 0)
        return;
    double depth = LEAST_SHELF * net->mesh.spacing + SHELF_PER_HILL * greater(hills, own->hills);
    own->level = (float)greater(own->level, net->sea_level - depth);
    push(m, node);
}

/* A globe with no sea drains to its lowest node. */
static void flood(maker *m) {
    river_net *net = m->net;
    uint32_t lowest = 0;
    for (uint32_t node = 0; node < net->mesh.node_count; node++) {
        net->nodes[node].receiver = NO_MESH_NODE;
        lowest = net->nodes[node].level < net->nodes[lowest].level ? node : lowest;
        if (is_outlet(net, node))
            start_at_coast(m, node);
    }
    if (!m->heap_count)
        push(m, lowest);
    while (m->heap_count) {
        uint32_t node = pop(m);
        if (net->nodes[node].receiver != NO_MESH_NODE)
            m->order[m->order_count++] = node;
        for (int k = 0; k < MOST_NEIGHBOURS; k++) {
            uint32_t other = net->mesh.neighbours[node][k];
            if (other == NO_MESH_NODE || m->areas[other] > 0)
                continue;
            net->nodes[other].receiver = node;
            push(m, other);
        }
    }
}

static void gather_flow(maker *m) {
    river_node *nodes = m->net->nodes;
    double node_km2 = sqrt(0.75) * square(m->net->mesh.spacing / 1000);
    for (size_t k = m->order_count; k--;) {
        river_node *own = &nodes[m->order[k]];
        own->flow += (float)(node_km2 * square(root_of_runoff(own->moisture)));
        nodes[own->receiver].flow += own->flow;
        m->areas[own->receiver] += m->areas[m->order[k]];
    }
    for (uint32_t node = 0; node < m->net->mesh.node_count; node++)
        nodes[node].flow = sqrtf(nodes[node].flow);
}

/* Hollows are filled, and rises are cut through. */
static void grade(maker *m) {
    river_net *net = m->net;
    double spacing = net->mesh.spacing;
    for (size_t k = 0; k < m->order_count; k++) {
        river_node *own = &net->nodes[m->order[k]];
        double below = net->nodes[own->receiver].level;
        double least = greater(below, net->sea_level);
        double most = least + STEEPEST_FALL * spacing / sqrt((double)m->areas[m->order[k]]);
        double level = greater(lesser(own->level, most), least + LEAST_FALL * spacing);
        own->hills += (float)(HILLS_PER_CUT * greater(own->level - level, 0));
        own->level = (float)level;
    }
}

/* No triangle has two. Dry land has none. */
static void place_lakes(maker *m) {
    river_net *net = m->net;
    for (size_t k = 0; k < m->order_count; k++) {
        uint32_t node = m->order[k];
        river_node *own = &net->nodes[node];
        own->has_lake =
            chance_of(net, node, 1) < m->desc->layer->lakes && root_of_runoff(own->moisture) > 0;
        for (int n = 0; n < MOST_NEIGHBOURS && own->has_lake; n++) {
            uint32_t other = net->mesh.neighbours[node][n];
            own->has_lake = other == NO_MESH_NODE || !net->nodes[other].has_lake;
        }
    }
}

static trl_status drain(maker *m, trl_error *error) {
    const river_desc *d = m->desc;
    river_net *net = m->net;
    size_t count = net->mesh.node_count;
    net->nodes = NEW(d->host, river_node, count);
    net->patterns = NEW_RAW(d->host, valley_pattern, VALLEY_PATTERNS);
    m->order = NEW_RAW(d->host, uint32_t, count);
    m->heap = NEW_RAW(d->host, uint64_t, count);
    m->areas = NEW(d->host, float, count);
    if (!net->nodes || !net->patterns || !m->order || !m->heap || !m->areas)
        return FAIL_MEMORY(error);
    TRY(jobs_for(d->jobs, count, NODES_PER_JOB, sample_land, m, error));
    TRY(jobs_for(d->jobs, VALLEY_PATTERNS, 1, make_patterns, m, error));
    if (d->layer->moisture != 0)
        TRY(rivers_add_rain(d->host, net, m->sites, d->layer->moisture, error));
    flood(m);
    gather_flow(m);
    grade(m);
    place_lakes(m);
    net->limits = NO_RIVER_LIMITS;
    for (uint32_t node = 0; node < count; node++) {
        if (is_on_rim(&net->mesh, node))
            net->nodes[node].hills = 0;
        river_limits_include(&net->limits, &net->nodes[node]);
    }
    return TRL_OK;
}

trl_status rivers_make(const river_desc *d, river_net *net, trl_error *error) {
    double spacing = d->layer->size != 0 ? d->layer->size : mesh_usual_spacing(d->body);
    if (spacing < mesh_least_spacing(d->body))
        return FAIL(error, TRL_ERROR_LIMIT, "\"size\" is %g; on this body it must be at least %.0f",
                    spacing, ceil(mesh_least_spacing(d->body)));
    net->seed = hash_pair(d->seed, d->layer->seed);
    net->sea_level = d->layer->sea_level;
    net->width = d->layer->width;
    maker m = {.desc = d, .net = net};
    trl_status status =
        mesh_make(d->host, d->body, d->centre, spacing, &net->mesh, &m.sites, error);
    if (status == TRL_OK)
        status = drain(&m, error);
    if (status == TRL_OK)
        meanders_init(&net->bends, d->body->radius, net->mesh.spacing, d->lanes, net->seed);
    host_free(d->host, m.sites);
    host_free(d->host, m.order);
    host_free(d->host, m.heap);
    host_free(d->host, m.areas);
    return status;
}

void rivers_free(const trl_host *host, river_net *net) {
    mesh_free(host, &net->mesh);
    host_free(host, net->nodes);
    host_free(host, net->patterns);
}

void river_limits_include(river_limits *l, const river_node *node) {
    *l = (river_limits){lesser(l->low, node->level),       greater(l->high, node->level),
                        greater(l->hills, node->hills),    greater(l->plateau, node->plateau),
                        lesser(l->driest, node->moisture), greater(l->wettest, node->moisture)};
}

river_limits rivers_limits(const river_net *net, vector site, double radius) {
    /* The neighbours of a triangle's corners reach this many spacings past it. */
    const double ring = 0.65;
    double reach = radius * MOST_STRETCH / net->mesh.spacing;
    if (!(reach < ring))
        return net->limits;
    meander_batch moved;
    meanders_move(&net->bends, 1, &site, &moved);
    mesh_place place = mesh_locate(&net->mesh, meander_vector(moved.sites, 0), 0);
    bool is_inside =
        reach < ring * lesser(place.weights[0], lesser(place.weights[1], place.weights[2]));
    uint32_t corners[3];
    mesh_corners(&net->mesh, &place, corners);
    river_limits limits = NO_RIVER_LIMITS;
    for (int k = 0; k < 3; k++) {
        river_limits_include(&limits, &net->nodes[corners[k]]);
        const uint32_t *others = net->mesh.neighbours[corners[k]];
        for (int n = 0; n < MOST_NEIGHBOURS && !is_inside && others[n] != NO_MESH_NODE; n++)
            river_limits_include(&limits, &net->nodes[others[n]]);
    }
    return limits;
}

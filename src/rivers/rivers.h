/* A layer of rivers: the drainage of a whole world, and the ground that it leaves. Main rivers are
 * routed once over a coarse mesh. Between them lie ready-made valleys, and all is bent by meanders.
 *
 * Users build on this ground: a change that moves it belongs in a new generator. */
#ifndef RIVERS_RIVERS_H
#define RIVERS_RIVERS_H

#include "base/jobs.h"
#include "rivers/meanders.h"
#include "rivers/valleys.h"

#include <terrella/layers.h>

/* Where main valleys meet. */
typedef struct river_node {
    float level;       /* of its water, or of the sea's bed */
    float hills;       /* their height above that */
    float plateau;     /* from 0 to 1 */
    float moisture;    /* which the layers and the wind add */
    float flow;        /* the root of the cubic metres that leave it in a second */
    uint32_t receiver; /* the node that they go to, or NO_MESH_NODE */
    bool has_lake;
    bool is_offshore; /* the sea's bed has no valleys there */
} river_node;

/* The least and the most that some nodes have. */
typedef struct river_limits {
    double low, high; /* of their levels */
    double hills, plateau;
    double driest, wettest;
} river_limits;

typedef struct river_net {
    node_mesh mesh;
    river_node *nodes;
    valley_pattern *patterns;
    meanders bends;
    uint64_t seed;
    double sea_level, width;
    river_limits limits;
} river_net;

/* Sets the level, hills, plateau and moisture of nodes, from the layers before the rivers. It runs
 * on many threads at once. */
typedef struct river_land {
    trl_status (*sample)(void *user, size_t count, const vector *sites, river_node *nodes,
                         trl_error *error);
    void *user;
} river_land;

typedef struct river_desc {
    const trl_host *host;
    job_pool *jobs;
    const trl_body *body;
    const double *centre;
    const trl_relief_layer *layer; /* which has been checked */
    uint32_t seed, lanes;
    river_land land;
} river_desc;

/* `net` starts zeroed, and needs rivers_free even if this fails. */
trl_status rivers_make(const river_desc *desc, river_net *net, trl_error *error);
void rivers_free(const trl_host *host, river_net *net);

/* rain.c: adds what the wind brings, times `strength`. */
trl_status rivers_add_rain(const trl_host *host, river_net *net, const vector *sites,
                           double strength, trl_error *error);

/* The root of the cubic metres a second that a square kilometre sheds. */
double root_of_runoff(double added_moisture);

/* sample.c */

typedef struct river_sample {
    double height;
    vector slope; /* only roughly the height's gradient, but with no jump */
    double moisture, hills, upland;
    double shore; /* metres to water, and negative in it, up to rivers_reach either way */
    /* For drawing. The first is like `shore`, for water that is wider than a texel. The second is
     * the share of a texel that narrower water covers. */
    float outline, tint;
} river_sample;

/* With a `texel` of 0 it is exact. Otherwise it smooths what samples that far apart would miss. */
void rivers_sample(const river_net *net, size_t count, const vector *sites, double texel,
                   river_sample *samples);

/* Metres between the points of a valley's pattern. */
static inline double rivers_cell(const river_net *net) {
    return net->mesh.spacing / VALLEY_STEPS;
}

static inline double rivers_reach(const river_net *net) {
    return rivers_cell(net) * 0.866;
}

/* How far the valleys have given way to their mean, for texels of that size. */
static inline double rivers_fade(const river_net *net, double texel) {
    return smoothstep(0.1, 0.5, texel / net->mesh.spacing);
}

/* Of the nodes that shape the ground within `radius` of a site. */
river_limits rivers_limits(const river_net *net, vector site, double radius);
void river_limits_include(river_limits *limits, const river_node *node);
#define NO_RIVER_LIMITS ((river_limits){INFINITY, -INFINITY, 0, 0, INFINITY, -INFINITY})

#endif

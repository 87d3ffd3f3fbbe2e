/* Telling colliders from meshes that are only named like them, such as "car_after_collision". */
#include "io/models/nodes.h"

/* As a fraction of a collider's radius: how far it may be from touching or holding a mesh. */
#define SLACK 0.1

/* A wrapper's radius is at most this many times that of what it wraps. */
#define MAX_WRAPPER_RATIO 2

/* Unity's limit for a convex collider. */
#define MAX_WRAPPER_TRIANGLES 255

/* Past this many pairs of a collider and another mesh, the names alone decide. */
#define MAX_PAIRS 100000000

static bool is_ordered(vector low, vector high, double slack) {
    return low.x <= high.x + slack && low.y <= high.y + slack && low.z <= high.z + slack;
}

static bool wraps(const placement *place, const box *inner, double slack) {
    const box *outer = &place->bounds;
    return place->mesh->mNumFaces <= MAX_WRAPPER_TRIANGLES &&
           is_ordered(outer->low, inner->low, slack) &&
           is_ordered(inner->high, outer->high, slack) &&
           box_radius(outer) <= MAX_WRAPPER_RATIO * box_radius(inner);
}

static bool is_collider_of_any(const placement *place, const placement_list *placed) {
    const collider_name *collider = &place->collider;
    double slack = SLACK * box_radius(&place->bounds);
    for (size_t k = 0; k < placed->count; k++) {
        const placement *other = &placed->items[k];
        if (other->collider.sign >= collider->sign ||
            !is_ordered(place->bounds.low, other->bounds.high, slack) ||
            !is_ordered(other->bounds.low, place->bounds.high, slack))
            continue;
        if (collider->sign == COLLIDER_SIGN_STRONG ||
            collider_is_named_for(collider, other->name) || wraps(place, &other->bounds, slack))
            return true;
    }
    return false;
}

size_t count_named_colliders(const placement_list *placed) {
    size_t count = 0;
    for (size_t k = 0; k < placed->count; k++)
        if (placed->items[k].collider.sign != COLLIDER_SIGN_NONE)
            count++;
    return count;
}

static void mark_colliders(placement_list *placed) {
    size_t named = count_named_colliders(placed);
    bool trusts_names = named * placed->count > MAX_PAIRS;
    if (trusts_names && named == placed->count)
        return;
    for (size_t k = 0; k < placed->count; k++) {
        placement *place = &placed->items[k];
        if (place->collider.sign != COLLIDER_SIGN_NONE)
            place->is_collider = trusts_names || is_collider_of_any(place, placed);
    }
}

void remove_colliders(const model_file *model, placement_list *placed) {
    mark_colliders(placed);
    const char *removed = NULL;
    const char *spared = NULL;
    size_t kept = 0;
    for (size_t k = 0; k < placed->count; k++) {
        const placement *place = &placed->items[k];
        if (place->is_collider && !removed)
            removed = place->collider.name;
        if (!place->is_collider && !spared)
            spared = place->collider.name;
        if (!place->is_collider)
            placed->items[kept++] = *place;
    }
    if (removed)
        host_log(model->host, TRL_LOG_NOTE,
                 "%s: meshes that are named as colliders are not drawn: %zu, the first in node "
                 "\"%.100s\"; rename a node to have it drawn",
                 model->name, placed->count - kept, removed);
    if (spared)
        host_log(model->host, TRL_LOG_NOTE,
                 "%s: node \"%.100s\" is named like a collider, but is drawn, since its place or "
                 "shape is not that of one",
                 model->name, spared);
    placed->count = kept;
}

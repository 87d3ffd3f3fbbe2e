#include "surface/edits.h"

#define ROOT_HALF 0x1p28

/* Holds the edits whose centre is in its cube and whose radius is about its half side. */
typedef struct edit_node {
    struct edit_node *parent, *children[8];
    list edits;
    vector centre;
    double half;
} edit_node;

void edits_init(edit_set *set, const trl_host *host, const trl_body *body) {
    set->host = host;
    set->body = *body;
    set->changed = box_empty();
    rw_lock_init(&set->lock);
}

static void prune(edit_set *set, edit_node *node) {
    while (node && list_empty(&node->edits)) {
        for (int k = 0; k < 8; k++)
            if (node->children[k])
                return;
        edit_node *parent = node->parent;
        for (int k = 0; k < 8 && parent; k++)
            if (parent->children[k] == node)
                parent->children[k] = NULL;
        if (!parent)
            set->root = NULL;
        host_free(set->host, node);
        node = parent;
    }
}

static void discard(edit_set *set, edit *e) {
    list_remove(&e->link);
    prune(set, e->node);
    sheet_free(set->host, e->paint);
    host_free(set->host, e);
}

void edits_free(edit_set *set) {
    for (size_t k = 0; k < set->handles.entries.count; k++)
        if (set->handles.entries.items[k].value)
            discard(set, set->handles.entries.items[k].value);
    ARRAY_FREE(set->host, &set->handles.entries);
    rw_lock_destroy(&set->lock);
}

static vector child_centre(const edit_node *node, int child) {
    vector toward = {child & 1 ? 1 : -1, child & 2 ? 1 : -1, child & 4 ? 1 : -1};
    return add_scaled(node->centre, toward, node->half / 2);
}

static bool insert(edit_set *set, edit *e) {
    edit_node **link = &set->root;
    vector centre = {0}, p = e->extent.centre;
    for (int depth = 0;; depth++) {
        double half = ldexp(ROOT_HALF, -depth);
        if (!*link) {
            *link = NEW(set->host, edit_node, 1);
            if (!*link)
                return false;
            **link = (edit_node){.parent = e->node, .centre = centre, .half = half};
            list_clear(&(*link)->edits);
        }
        e->node = *link;
        if (half / 2 < greater(e->extent.radius, 16))
            break;
        int child = (p.x >= centre.x) + 2 * (p.y >= centre.y) + 4 * (p.z >= centre.z);
        link = &e->node->children[child];
        centre = child_centre(e->node, child);
    }
    list_move_last(&e->node->edits, &e->link);
    return true;
}

/* Logs that whatever was made of this area must be made again. The lock is held. */
static void note_change(edit_set *set, disc area) {
    set->changes[set->revision % EDIT_LOG_SIZE] = area;
    set->revision++;
    if (isinf(area.radius)) {
        set->after_global = set->revision;
        return;
    }
    box_include(&set->changed, add_scaled(area.centre, (vector){1, 1, 1}, area.radius));
    box_include(&set->changed, add_scaled(area.centre, (vector){1, 1, 1}, -area.radius));
}

void edits_note_change(edit_set *set, disc area) {
    rw_lock_begin_write(&set->lock);
    note_change(set, area);
    rw_lock_end_write(&set->lock);
}

void edits_note_repaint(edit_set *set) {
    edits_note_change(set, (disc){.radius = INFINITY});
}

static disc around_all_edits(const edit_set *set) {
    return (disc){box_centre(&set->changed), box_radius(&set->changed)};
}

bool edits_reshaped_since(edit_set *set, uint64_t revision, disc area) {
    if (revision == set->revision)
        return false;
    rw_lock_begin_read(&set->lock);
    uint64_t end = set->revision;
    bool reshaped = discs_touch(around_all_edits(set), area);
    if (reshaped && end - revision <= EDIT_LOG_SIZE) {
        reshaped = false;
        for (; revision < end && !reshaped; revision++) {
            disc change = set->changes[revision % EDIT_LOG_SIZE];
            reshaped = isfinite(change.radius) && discs_touch(change, area);
        }
    }
    rw_lock_end_read(&set->lock);
    return reshaped;
}

bool edits_next_change(const edit_set *set, uint64_t *seen, disc *area) {
    if (*seen == set->revision)
        return false;
    bool global = *seen < set->after_global;
    if (global || set->revision - *seen > EDIT_LOG_SIZE) {
        *area = global ? (disc){.radius = INFINITY} : around_all_edits(set);
        *seen = set->revision;
    } else {
        *area = set->changes[(*seen)++ % EDIT_LOG_SIZE];
    }
    return true;
}

trl_status edits_add(edit_set *set, edit *e, trl_edit *handle, trl_error *error) {
    trl_edit made;
    rw_lock_begin_write(&set->lock);
    bool added =
        insert(set, e) && slots_add(set->host, &set->handles, e, &made.index, &made.generation);
    if (added) {
        e->order = set->revision;
        set->count++;
        note_change(set, e->extent);
    } else {
        discard(set, e);
    }
    rw_lock_end_write(&set->lock);
    if (added && handle)
        *handle = made;
    return added ? TRL_OK : FAIL_MEMORY(error);
}

trl_status edits_remove(edit_set *set, trl_edit handle, trl_error *error) {
    edit *e = slots_get(&set->handles, handle.index, handle.generation);
    if (!e)
        return FAIL(error, TRL_ERROR_HANDLE, "there is no such edit, or it was already removed");
    rw_lock_begin_write(&set->lock);
    note_change(set, e->extent);
    slots_remove(&set->handles, handle.index);
    set->count--;
    discard(set, e);
    rw_lock_end_write(&set->lock);
    return TRL_OK;
}

/* Whether an edit in that cube, or in one inside it, could touch the area. */
static bool may_reach(vector centre, double half, disc area) {
    vector apart = subtract(area.centre, centre);
    return !(greater(fabs(apart.x), greater(fabs(apart.y), fabs(apart.z))) >
             2 * half + area.radius);
}

/* Children are tested from their parent, since reading each would mostly be a wait for memory. */
static bool search(const edit_set *set, const edit_node *node, disc area, near_edits *near) {
    for (list *link = node->edits.next; link != &node->edits; link = link->next) {
        near_edit item = {.edit = CONTAINER_OF(link, edit, link)};
        bool touches = discs_touch(item.edit->extent, area);
        if (touches && !edit_narrow(set->host, near, &item, area, &touches))
            return false;
        if (touches && !ARRAY_PUSH(set->host, &near->edits, item))
            return false;
    }
    for (int k = 0; k < 8; k++) {
        bool is_near = node->children[k] && may_reach(child_centre(node, k), node->half / 2, area);
        if (is_near && !search(set, node->children[k], area, near))
            return false;
    }
    return true;
}

static int by_order(const void *a, const void *b) {
    return COMPARE(((const near_edit *)a)->edit->order, ((const near_edit *)b)->edit->order);
}

bool edits_gather(edit_set *set, disc area, near_edits *near) {
    near->edits.count = near->segments.count = 0;
    if (!near->locked) {
        if (!set->count)
            return true;
        rw_lock_begin_read(&set->lock);
        near->locked = set;
    }
    bool found = !set->root || search(set, set->root, area, near);
    ARRAY_SORT(&near->edits, by_order);
    return found;
}

void edits_done(near_edits *near) {
    if (near->locked)
        rw_lock_end_read(&near->locked->lock);
    near->locked = NULL;
}

void near_edits_free(const trl_host *host, near_edits *near) {
    ARRAY_FREE(host, &near->edits);
    ARRAY_FREE(host, &near->segments);
}

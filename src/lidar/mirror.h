/* As much of a world as a lidar's rays have needed, in a device's heap. It is kept from one sweep
 * to the next, and begun again when the world changes, the lidar has gone far, or it is full. */
#ifndef LIDAR_MIRROR_H
#define LIDAR_MIRROR_H

#include "lidar/bundle.h"
#include "lidar/device.h"
#include "rays/hits.h"

typedef struct trace_link {
    link_source source;
    box bounds;            /* in the frame; for a wide square, only once it has been made */
    uint32_t first_cell;   /* the first link of its cells, if it has been made of those; else 0 */
    atomic_bool is_wanted; /* it has been made, or is on the list to be */
} trace_link;

/* Zeroed, it is ready for mirror_prepare. */
typedef struct mirror {
    trl_world *world;
    trace_heap heap;
    bool is_sound;     /* what follows matches the device */
    uint64_t revision; /* of all that it was made from, but for listed instances */
    bvh_frame frame;
    int plane;
    vector eye;
    map shapes; /* from a model's address to its root */
    map roots;  /* from a square or a batch to its link */
    ARRAY(trace_link) links;
    ARRAY(uint32_t) children; /* what each link stands for */
    ARRAY(uint32_t) tops;     /* the links at which this sweep's trees start */
    ARRAY(uint32_t) wanted;   /* the links to make next, of which there are `wanted_count` */
    atomic_size_t wanted_count;
    bool links_changed;
    uint32_t constants; /* the place of this sweep's gpu_trace */
} mirror;

/* Whether a device can trace rays that go so far. */
bool mirror_suits(const trl_world *world, double reach);

/* Before a sweep whose rays count from `eye`, and stay within `reach` of it. */
trl_status mirror_prepare(mirror *m, trl_world *world, const targets *of, vector eye, double reach,
                          trl_error *error);

/* The first puts a link on the list, unless it has been; threads may do that at once. The second
 * makes those. */
void mirror_want(mirror *m, uint32_t link);
trl_status mirror_make_wanted(mirror *m, trl_error *error);

/* mirror_ahead.c. Both want links before a device has asked for them: those that a ray passes, and
 * up to `most` of those within `reach`. */
void mirror_want_along(mirror *m, const probe *ray);
void mirror_want_around(mirror *m, double reach, size_t most);

/* Whether what is only likely to be needed may be added. */
bool mirror_has_room_to_spare(const mirror *m);

/* Brings the device up to date, and starts it on the first of its rays. */
trl_status mirror_start_trace(mirror *m, ray_device *device, size_t ray_count, trl_error *error);

void mirror_free(mirror *m);

/* For mirror_roots.c. Gives the link's number. Lack of memory sticks in the heap. */
uint32_t mirror_add_link(mirror *m, link_source source, box bounds);

/* mirror_roots.c: makes the tree over the links that are within reach, and gives it as a child. */
trl_status mirror_ground_root(mirror *m, double reach, uint32_t *root, trl_error *error);
trl_status mirror_props_root(mirror *m, const targets *of, double reach, uint32_t *root,
                             trl_error *error);

/* In metres. It covers the rounding of a ray's origin in the frame. */
#define FRAME_PADDING 0.004f

#endif

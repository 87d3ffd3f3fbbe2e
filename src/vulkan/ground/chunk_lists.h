/* The chunks that the camera and each cascade draw. */
#ifndef VULKAN_GROUND_CHUNK_LISTS_H
#define VULKAN_GROUND_CHUNK_LISTS_H

#include "vulkan/shot/shot.h"

typedef struct chunk_list {
    ARRAY(gpu_chunk) chunks;
    uint32_t first; /* its place among all of them on the GPU */
} chunk_list;

/* On the GPU the lists follow each other. The camera's comes first, since its chunks' places are
 * their identities. */
typedef struct chunk_lists {
    chunk_list of_view[FIRST_CASCADE_VIEW + MAX_CASCADES];
    uint32_t count; /* in all of them */
    bool holes;     /* some chunk has one */
} chunk_lists;

/* Empties the lists and makes the camera's. Gives the distances of the chunks that can be seen. */
trl_status list_camera_chunks(chunk_lists *lists, const shot *s, const trl_host *host,
                              distance_range *seen, trl_picture *figures, trl_error *error);

/* Makes the rest, once the shot has its cascades. */
trl_status list_caster_chunks(chunk_lists *lists, const shot *s, const trl_host *host,
                              trl_error *error);

void chunk_lists_free(chunk_lists *lists, const trl_host *host);

/* The identities below this are the ground's. */
static inline uint32_t chunk_lists_id_count(const chunk_lists *lists) {
    return (uint32_t)lists->of_view[CAMERA_VIEW].chunks.count * CHUNK_ID_STRIDE;
}

#endif

/* A ring of command buffers, each with its staging memory, and the allocations that must wait for
 * them before they can be freed. On a borrowed device the command buffers are the host's, and it
 * says when they have finished. */
#ifndef VULKAN_GPU_COMMANDS_H
#define VULKAN_GPU_COMMANDS_H

#include "base/system.h"
#include "vulkan/gpu/orders.h"

#define SUBMISSIONS TRL_FRAMES_IN_FLIGHT

typedef struct submission {
    VkCommandBuffer commands;
    VkFence fence;
    uint64_t serial;     /* 0 unless it may still be running */
    bool in_doubt;       /* the host may not have submitted it */
    bool continues;      /* the one before, so it says nothing of how much staging frames need */
    uint32_t sets_taken; /* of descriptors: one for each frame that has been recorded in it */
    ARRAY(allocation) staging;
    size_t block;        /* of staging: the last that this use has reached */
    size_t block_before; /* the last that its recent uses reached */
    uint32_t uses;
    uint64_t used; /* bytes of `block` */
} submission;

/* An allocation that is freed once the submission of that serial has finished. */
typedef struct retired {
    allocation held;
    uint64_t serial;
} retired;

typedef struct command_ring {
    const device *d;
    job_pool *jobs; /* for orders and disposal; or NULL to do without them */
    VkCommandPool pool;
    submission ring[SUBMISSIONS];
    submission *open;         /* or NULL */
    VkCommandBuffer commands; /* the open one's */
    uint64_t serial;          /* of the last that was submitted */
    ARRAY(retired) trash;
    disposal disposal;
    uint64_t trash_bytes;  /* of device memory */
    uint64_t staged_bytes; /* since it was made */
    double waited_ms;      /* for the GPU, since it was made */
    system_mutex lock;     /* for those who write scripts, who may stage and retire at once */
} command_ring;

/* A range of staging memory. */
typedef struct staged {
    uint8_t *bytes;
    VkBuffer buffer;
    uint64_t offset;
    uint64_t buffer_address;
} staged;

trl_status commands_init(command_ring *c, const device *d, job_pool *jobs, trl_error *error);
void commands_free(command_ring *c);

/* Opens a submission, unless one is open. Waits for the oldest if it must. */
trl_status commands_open(command_ring *c, trl_error *error);

/* Opens one of the host's, whose last use has finished. */
void commands_adopt(command_ring *c, uint32_t slot, VkCommandBuffer commands);

/* The host's are only closed. */
trl_status commands_submit(command_ring *c, trl_error *error);

/* Submits, and opens another for the rest of the same work, which stages next to nothing. */
trl_status commands_continue(command_ring *c, trl_error *error);

/* Gives up the open submission, if there is one. A host may submit it all the same. */
void commands_abandon(command_ring *c);

/* A host will not submit what was last recorded in this slot, so that its end proves nothing. */
void commands_doubt(command_ring *c, uint32_t slot);

/* Waits for every submission up to `serial`, but never a host's, and frees what they held. */
trl_status commands_wait(command_ring *c, uint64_t serial, trl_error *error);

/* Host memory that the open submission can copy from, aligned to 16 bytes. */
trl_status commands_stage(command_ring *c, uint64_t size, staged *space, trl_error *error);

/* Frees an allocation once nothing submitted can use it. The frame that is being made must not
 * have, unless it is a host's. */
trl_status commands_retire(command_ring *c, allocation *a, trl_error *error);

/* The same, but that frame may use it. */
trl_status commands_retire_after_open(command_ring *c, allocation *a, trl_error *error);

/* Makes `a` exactly `size` bytes that commands can copy to; nothing if that is 0. */
trl_status commands_fit_readback(command_ring *c, allocation *a, uint64_t size, memory_kind kind,
                                 trl_error *error);

/* Everything before finishes, and is visible to everything after, and to the host. Every submission
 * starts and ends with one, and the recorder places the rest. */
void commands_barrier(const command_ring *c);

#endif

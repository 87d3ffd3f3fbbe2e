/* Timing a frame's passes with the device's timestamps. */
#ifndef VULKAN_GPU_TIMER_H
#define VULKAN_GPU_TIMER_H

#include "vulkan/gpu/commands.h"

#define MAX_TIMESTAMPS 64u

/* Zeroed, or on a device with no timestamps, it does nothing. */
typedef struct pass_timer {
    VkQueryPool queries;
    uint32_t count;
    trl_pass ended[MAX_TIMESTAMPS]; /* the pass that each timestamp ends */
} pass_timer;

trl_status timer_init(pass_timer *timer, const device *d, trl_error *error);
void timer_free(pass_timer *timer, const device *d);

/* These record into the open submission. Each mark gives `ended` the time since the one before.
 * Once the timer is nearly full, it leaves what remains to the stop. */
void timer_start(pass_timer *timer, const command_ring *commands);
void timer_mark(pass_timer *timer, const command_ring *commands, trl_pass ended);
void timer_stop(pass_timer *timer, const command_ring *commands, trl_pass ended);

/* Adds to the picture's gpu_ms and pass_ms, once the submission has finished. */
void timer_read(const pass_timer *timer, const device *d, trl_picture *figures);

#endif

#include "vulkan/gpu/timer.h"

#include "base/maths.h"

#define MILLISECONDS_PER_NANOSECOND 1e-6

trl_status timer_init(pass_timer *timer, const device *d, trl_error *error) {
    if (!d->timestamps)
        return TRL_OK;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = MAX_TIMESTAMPS};
    TRY_VULKAN(d, CreateQueryPool, d->handle, &info, NULL, &timer->queries);
    return TRL_OK;
}

void timer_free(pass_timer *timer, const device *d) {
    if (timer->queries)
        d->vk.DestroyQueryPool(d->handle, timer->queries, NULL);
}

static void write_timestamp(pass_timer *timer, const command_ring *commands, trl_pass ended) {
    if (!timer->queries)
        return;
    commands->d->vk.CmdWriteTimestamp(commands->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                      timer->queries, timer->count);
    timer->ended[timer->count] = ended;
    timer->count++;
}

void timer_start(pass_timer *timer, const command_ring *commands) {
    timer->count = 0;
    if (timer->queries)
        commands->d->vk.CmdResetQueryPool(commands->commands, timer->queries, 0, MAX_TIMESTAMPS);
    write_timestamp(timer, commands, TRL_PASS_UPLOAD); /* the first one's pass is never read */
}

void timer_mark(pass_timer *timer, const command_ring *commands, trl_pass ended) {
    if (timer->count < MAX_TIMESTAMPS - 1)
        write_timestamp(timer, commands, ended);
}

void timer_stop(pass_timer *timer, const command_ring *commands, trl_pass ended) {
    write_timestamp(timer, commands, ended);
}

void timer_read(const pass_timer *timer, const device *d, trl_picture *figures) {
    if (!timer->count)
        return;
    uint64_t ticks[MAX_TIMESTAMPS];
    if (d->vk.GetQueryPoolResults(d->handle, timer->queries, 0, timer->count, sizeof ticks, ticks,
                                  sizeof *ticks, VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
        return;
    for (uint32_t k = 1; k < timer->count; k++) {
        uint64_t elapsed = ticks[k] - MIN(ticks[k], ticks[k - 1]);
        double ms = (double)elapsed * d->limits.timestampPeriod * MILLISECONDS_PER_NANOSECOND;
        figures->pass_ms[timer->ended[k]] += ms;
        figures->gpu_ms += ms;
    }
}

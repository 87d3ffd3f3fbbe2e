#include "vulkan/gpu/orders.h"

/* Whoever finds it empty tries again, and reports the error. */
static void fill_order(job *work) {
    order *o = CONTAINER_OF(work, order, work);
    if (o->shape.format)
        (void)allocate_image(o->d, &o->shape, &o->made, NULL);
    else
        (void)allocate_buffer(o->d, o->size, MEMORY_DEVICE, &o->made, NULL);
}

void order_place(order *o, job_pool *jobs, const device *d, uint64_t size, image_shape shape) {
    o->d = d;
    o->size = size;
    o->shape = shape;
    jobs_submit_first(jobs, &o->work, fill_order);
}

allocation order_take(order *o, job_pool *jobs) {
    jobs_cancel(jobs, &o->work);
    allocation made = o->made;
    o->made = (allocation){0};
    o->size = 0;
    return made;
}

static void free_all(job *work) {
    disposal *bin = CONTAINER_OF(work, disposal, work);
    for (size_t k = 0; k < bin->held.count; k++)
        allocation_free(bin->d, &bin->held.items[k]);
    bin->held.count = 0;
}

void disposal_add(disposal *bin, const device *d, allocation *a) {
    bin->d = d;
    if (!ARRAY_PUSH(d->host, &bin->held, *a))
        allocation_free(d, a);
    *a = (allocation){0};
}

void disposal_start(disposal *bin, job_pool *jobs) {
    if (bin->held.count)
        jobs_submit_first(jobs, &bin->work, free_all);
}

bool disposal_take_back(disposal *bin, job_pool *jobs) {
    bool is_back = jobs_recall(jobs, &bin->work);
    if (is_back)
        free_all(&bin->work);
    return is_back;
}

void disposal_free(disposal *bin, job_pool *jobs) {
    if (!bin->d)
        return;
    jobs_cancel(jobs, &bin->work);
    free_all(&bin->work);
    ARRAY_FREE(bin->d->host, &bin->held);
}

/* Pictures that stay on the GPU, as DLPack's tensors. Each is copied there out of the renderer's
 * memory, so that it is never overwritten, and outlives the renderer. */
#include "glue/glue.h"

#include "base/picture_outputs.h"
#include "base/system.h"
#include "vulkan/gpu/cuda_driver.h"

#include <dlpack/dlpack.h>
#include <stdatomic.h>
#include <stdlib.h>

#define MOST_DIMENSIONS 4
/* CUDA is slow to allocate and to free, so so many arrays wait to be used again. */
#define MOST_SPARES 8

struct trl_py_cuda_array {
    atomic_uint holders;
    int device;
    void *memory;
    size_t size;
};

static struct {
    system_mutex lock;
    size_t count;
    trl_py_cuda_array *arrays[MOST_SPARES]; /* the oldest first */
} spares;

static void take_out_spare(size_t index) {
    spares.count--;
    for (; index < spares.count; index++)
        spares.arrays[index] = spares.arrays[index + 1];
}

static trl_py_cuda_array *take_spare(int device, size_t size) {
    trl_py_cuda_array *found = NULL;
    mutex_lock(&spares.lock);
    for (size_t k = 0; k < spares.count && !found; k++) {
        if (spares.arrays[k]->device != device || spares.arrays[k]->size != size)
            continue;
        found = spares.arrays[k];
        take_out_spare(k);
    }
    mutex_unlock(&spares.lock);
    return found;
}

static void destroy(trl_py_cuda_array *array) {
    if (array && array->memory && cuda_enter(array->device, NULL) == TRL_OK) {
        cuda.free(array->memory);
        cuda_leave();
    }
    free(array);
}

void trl_py_cuda_release(trl_py_cuda_array *array) {
    if (--array->holders > 0)
        return;
    mutex_lock(&spares.lock);
    trl_py_cuda_array *oldest = spares.count == MOST_SPARES ? spares.arrays[0] : NULL;
    if (oldest)
        take_out_spare(0);
    spares.arrays[spares.count++] = array;
    mutex_unlock(&spares.lock);
    destroy(oldest);
}

/* Kernels that read a spare may still be running, on any stream. */
static trl_status fill(trl_py_cuda_array *array, size_t count, const trl_picture *const *pictures,
                       picture_output output, trl_error *error) {
    TRY(array->memory ? cuda_check(cuda.wait_for_context(), "finish its work", error)
                      : cuda_check(cuda.allocate(&array->memory, array->size), "allocate", error));
    size_t size = array->size / count;
    for (size_t k = 0; k < count; k++)
        TRY(cuda_check(cuda.start_copy((char *)array->memory + k * size,
                                       picture_pixels(pictures[k], output), size, NULL),
                       "copy a picture", error));
    return cuda_check(cuda.wait_for_stream(NULL), "copy a picture", error);
}

trl_status trl_py_cuda_deliver(size_t count, const trl_picture *const *pictures, uint32_t flag,
                               trl_py_cuda_array **made, trl_error *error) {
    picture_output output = picture_output_of(flag);
    int device = pictures[0]->cuda_device;
    size_t size = count * pictures[0]->width * pictures[0]->height * output.pixel_bytes;
    trl_py_cuda_array *array = take_spare(device, size);
    if (!array)
        array = calloc(1, sizeof *array);
    if (!array)
        return FAIL_MEMORY(error);
    array->holders = 1;
    array->device = device;
    array->size = size;
    trl_status status = cuda_enter(device, error);
    if (status == TRL_OK) {
        status = fill(array, count, pictures, output, error);
        cuda_leave();
    }
    if (status == TRL_OK)
        *made = array;
    else
        destroy(array);
    return status;
}

typedef struct tensor {
    DLManagedTensor managed;
    int64_t shape[MOST_DIMENSIONS], strides[MOST_DIMENSIONS];
} tensor;

static void delete_tensor(DLManagedTensor *managed) {
    trl_py_cuda_release(managed->manager_ctx);
    free(managed);
}

void *trl_py_cuda_tensor(trl_py_cuda_array *array, char kind, uint8_t bits, int dimensions,
                         const int64_t *shape, const int64_t *strides) {
    tensor *t = dimensions <= MOST_DIMENSIONS ? calloc(1, sizeof *t) : NULL;
    if (!t)
        return NULL;
    memcpy(t->shape, shape, (size_t)dimensions * sizeof *shape);
    memcpy(t->strides, strides, (size_t)dimensions * sizeof *strides);
    DLDataTypeCode code = kind == 'f' ? kDLFloat : kind == 'i' ? kDLInt : kDLUInt;
    t->managed = (DLManagedTensor){.dl_tensor = {.data = array->memory,
                                                 .device = {kDLCUDA, array->device},
                                                 .ndim = dimensions,
                                                 .dtype = {(uint8_t)code, bits, 1},
                                                 .shape = t->shape,
                                                 .strides = t->strides},
                                   .manager_ctx = array,
                                   .deleter = delete_tensor};
    array->holders++;
    return t;
}

static int (*capsule_is_valid)(void *capsule, const char *name);
static void *(*capsule_pointer)(void *capsule, const char *name);

const char *trl_py_capsule_name(void) {
    return "dltensor";
}

/* Whoever takes the tensor renames the capsule, and then deletes it. */
static void destroy_capsule(void *capsule) {
    if (capsule_is_valid(capsule, trl_py_capsule_name()))
        delete_tensor(capsule_pointer(capsule, trl_py_capsule_name()));
}

void *trl_py_capsule_destructor(int (*is_valid)(void *capsule, const char *name),
                                void *(*get_pointer)(void *capsule, const char *name)) {
    capsule_is_valid = is_valid;
    capsule_pointer = get_pointer;
    return (void *)destroy_capsule;
}

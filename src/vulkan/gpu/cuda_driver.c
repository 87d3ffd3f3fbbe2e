#include "vulkan/gpu/cuda_driver.h"

#include "base/system.h"

#include <string.h>

#define MOST_DEVICES 64

cuda_functions cuda;

static trl_status load(trl_error *error) {
    /* In the order of cuda_functions. */
    static const char *const names[] = {"cuInit",
                                        "cuGetErrorName",
                                        "cuDeviceGetCount",
                                        "cuDeviceGetUuid_v2",
                                        "cuDevicePrimaryCtxRetain",
                                        "cuCtxPushCurrent_v2",
                                        "cuCtxPopCurrent_v2",
                                        "cuImportExternalMemory",
                                        "cuExternalMemoryGetMappedBuffer",
                                        "cuDestroyExternalMemory",
                                        "cuMemAlloc_v2",
                                        "cuMemFree_v2",
                                        "cuMemcpyDtoDAsync_v2",
                                        "cuStreamSynchronize",
                                        "cuCtxSynchronize",
                                        NULL};
    static shared_library library = {.file = "libcuda.so.1",
                                     .purpose = "pictures in CUDA's memory",
                                     .remedy = "NVIDIA's driver",
                                     .function_names = names,
                                     .functions = &cuda};
    TRY(library_load(&library, error));
    return cuda_check(cuda.init(0), "start", error);
}

trl_status cuda_check(int result, const char *doing, trl_error *error) {
    if (result == 0)
        return TRL_OK;
    const char *name = NULL;
    cuda.error_name(result, &name);
    return FAIL(error, TRL_ERROR_DEVICE, "CUDA could not %s: %s", doing, name ? name : "no cause");
}

trl_status cuda_find_device(const uint8_t uuid[CUDA_UUID_BYTES], int *device, trl_error *error) {
    TRY(load(error));
    int count;
    TRY(cuda_check(cuda.device_count(&count), "count its devices", error));
    for (*device = 0; *device < count && *device < MOST_DEVICES; ++*device) {
        uint8_t own[CUDA_UUID_BYTES];
        if (cuda.device_uuid(own, *device) == 0 && memcmp(own, uuid, sizeof own) == 0)
            return TRL_OK;
    }
    return FAIL(
        error, TRL_ERROR_DEVICE,
        "CUDA does not see the GPU that draws; choose another, or see CUDA_VISIBLE_DEVICES");
}

trl_status cuda_enter(int device, trl_error *error) {
    static void *_Atomic contexts[MOST_DEVICES];
    void *context = contexts[device];
    if (!context) {
        TRY(load(error));
        TRY(cuda_check(cuda.retain_context(&context, device), "open the GPU", error));
        contexts[device] = context;
    }
    return cuda_check(cuda.push_context(context), "open the GPU", error);
}

void cuda_leave(void) {
    void *context;
    cuda.pop_context(&context);
}

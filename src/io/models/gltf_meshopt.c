/* Buffer views of EXT_meshopt_compression and KHR_meshopt_compression. The decoders allocate
 * nothing, but they assert that their sizes are allowed, so those are checked first. */
#include "io/models/gltf.h"

#include <meshoptimizer.h>
#include <string.h>

/* meshoptimizer 0.23 brought version 1 of the vertex codec, and 0.25 the colour filter. */
#define NEWEST_VERTEX_CODEC (MESHOPTIMIZER_VERSION >= 230 ? 1 : 0)
#if MESHOPTIMIZER_VERSION >= 250
#define COLOUR_FILTER meshopt_decodeFilterColor
#else
#define COLOUR_FILTER NULL
#endif

/* A stream's first byte gives its kind and its version. */
#define KIND_BITS 0xf0
#define VERSION_BITS 0x0f
#define VERTEX_STREAM 0xa0

#define MAX_STRIDE 256       /* bytes */
#define MAX_COMPRESSION 4096 /* well above what the codecs can reach */

typedef struct codec {
    const char *mode;
    int (*decode)(void *to, size_t count, size_t stride, const unsigned char *from, size_t size);
    size_t stride_step, max_stride; /* bytes */
    size_t count_step;
} codec;

typedef struct filter {
    const char *name;
    void (*apply)(void *bytes, size_t count, size_t stride); /* NULL if the library lacks it */
    size_t stride_step, max_stride;                          /* bytes */
} filter;

static const codec *find_codec(const json_t *compression) {
    static const codec codecs[] = {{"ATTRIBUTES", meshopt_decodeVertexBuffer, 4, MAX_STRIDE, 1},
                                   {"TRIANGLES", meshopt_decodeIndexBuffer, 2, 4, 3},
                                   {"INDICES", meshopt_decodeIndexSequence, 2, 4, 1}};
    for (size_t k = 0; k < COUNT_OF(codecs); k++)
        if (strcmp(gltf_text(compression, "mode"), codecs[k].mode) == 0)
            return &codecs[k];
    return NULL;
}

static const filter *find_filter(const json_t *compression) {
    static const filter filters[] = {{"OCTAHEDRAL", meshopt_decodeFilterOct, 4, 8},
                                     {"QUATERNION", meshopt_decodeFilterQuat, 8, 8},
                                     {"EXPONENTIAL", meshopt_decodeFilterExp, 4, MAX_STRIDE},
                                     {"COLOR", COLOUR_FILTER, 4, 8}};
    for (size_t k = 0; k < COUNT_OF(filters); k++)
        if (strcmp(gltf_text(compression, "filter"), filters[k].name) == 0)
            return &filters[k];
    return NULL;
}

static trl_status check_library(const json_t *compression, file_bytes encoded, trl_error *error) {
    int first_byte = encoded.size ? encoded.bytes[0] : 0;
    int version = first_byte & VERSION_BITS;
    const filter *wanted = find_filter(compression);
    char lacked[32];
    if ((first_byte & KIND_BITS) == VERTEX_STREAM && version > NEWEST_VERTEX_CODEC)
        snprintf(lacked, sizeof lacked, "version %d of the vertex codec", version);
    else if (wanted && !wanted->apply)
        snprintf(lacked, sizeof lacked, "the %s filter", wanted->name);
    else
        return TRL_OK;
    return FAIL(error, TRL_ERROR_FORMAT,
                "its meshopt compression uses %s, which meshoptimizer %d.%d lacks; pack it with "
                "EXT_meshopt_compression (gltfpack -c), or build with a newer meshoptimizer",
                lacked, MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
}

bool gltf_meshopt_can_decode(const json_t *compression, file_bytes encoded) {
    return check_library(compression, encoded, NULL) == TRL_OK;
}

static bool is_allowed(const json_t *compression, const codec *how, const filter *after) {
    size_t count = gltf_size(compression, "count");
    size_t stride = gltf_size(compression, "byteStride");
    if (!count || count % how->count_step)
        return false;
    if (!stride || stride % how->stride_step || stride > how->max_stride)
        return false;
    if (after)
        return stride % after->stride_step == 0 && stride <= after->max_stride;
    const char *filter_name = gltf_text(compression, "filter");
    return !filter_name[0] || strcmp(filter_name, "NONE") == 0;
}

trl_status gltf_meshopt_decode(const trl_host *host, const json_t *compression, file_bytes encoded,
                               file_bytes *decoded, trl_error *error) {
    TRY(check_library(compression, encoded, error));
    const codec *how = find_codec(compression);
    const filter *after = find_filter(compression);
    if (!how || !is_allowed(compression, how, after))
        return FAIL(
            error, TRL_ERROR_FORMAT,
            "its meshopt compression has a mode, filter, count or stride that is not allowed");
    size_t count = gltf_size(compression, "count");
    size_t stride = gltf_size(compression, "byteStride");
    if (count * stride > MAX_COMPRESSION * encoded.size)
        return FAIL(error, TRL_ERROR_FORMAT, "its meshopt data is truncated");
    *decoded = (file_bytes){NEW_RAW(host, uint8_t, count * stride), count * stride};
    if (!decoded->bytes)
        return FAIL_MEMORY(error);
    if (how->decode(decoded->bytes, count, stride, encoded.bytes, encoded.size) != 0)
        return FAIL(error, TRL_ERROR_FORMAT, "its meshopt data is damaged");
    if (after && after->apply)
        after->apply(decoded->bytes, count, stride);
    return TRL_OK;
}

/* Numbers and layouts from the glTF 2.0 specification. All are little-endian. */
#ifndef IO_MODELS_GLTF_FORMAT_H
#define IO_MODELS_GLTF_FORMAT_H

#include <stdint.h>

/* An accessor's "componentType". */
enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE = 5121,
    GLTF_SHORT = 5122,
    GLTF_UNSIGNED_SHORT = 5123,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT = 5126
};

/* A primitive's "mode". Those before these are points and lines. */
enum { GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP = 5, GLTF_TRIANGLE_FAN = 6 };

/* A sampler's "wrapS" and "wrapT". */
enum { GLTF_REPEAT = 10497 };

/* A buffer view's "target". */
enum { GLTF_VERTEX_BUFFER = 34962, GLTF_INDEX_BUFFER = 34963 };

/* A GLB file is a header, a chunk of JSON, and perhaps a chunk of binary data. */
#define GLB_MAGIC 0x46546c67u /* "glTF" */
#define GLB_VERSION 2
#define GLB_JSON_CHUNK 0x4e4f534au   /* "JSON" */
#define GLB_BINARY_CHUNK 0x004e4942u /* "BIN" */
#define GLB_CHUNK_ALIGNMENT 4

typedef struct glb_header {
    uint32_t magic, version;
    uint32_t file_size;
} glb_header;

typedef struct glb_chunk_header {
    uint32_t size; /* of what follows this header */
    uint32_t type;
} glb_chunk_header;

#endif

/* Every binding of the one descriptor set: its name, its number, and how shaders see it (a
 * binding_kind). Numbers run from 0 with no gap. The part that owns the buffer or image names the
 * binding when it registers it. Other buffers are reached by address, through the constants. */
#ifndef VULKAN_SHOT_BINDINGS_H
#define VULKAN_SHOT_BINDINGS_H

/* clang-format off */
#define BINDINGS(BINDING) \
    BINDING(BINDING_FRAME,          0,  AS_UNIFORMS) \
    BINDING(BINDING_ATLAS,          1,  AS_LINEAR_SAMPLER) \
    BINDING(BINDING_TOPOLOGY,       2,  AS_TEXEL_BUFFER) \
    BINDING(BINDING_REALIZE_INPUT,  3,  AS_TEXEL_BUFFER) \
    BINDING(BINDING_VERTEX_POOL,    4,  AS_STORAGE_IMAGE) \
    BINDING(BINDING_TILES,          5,  AS_TEXEL_BUFFER) \
    BINDING(BINDING_CHUNKS,         6,  AS_TEXEL_BUFFER) \
    BINDING(BINDING_POSED,          7,  AS_TEXEL_BUFFER) \
    BINDING(BINDING_VISIBILITY,     8,  AS_TEXEL_BUFFER) \
    BINDING(BINDING_SHADOW_MAPS,    9,  AS_TEXEL_BUFFER) \
    BINDING(BINDING_HARDWARE_IDS,   10, AS_NEAREST_SAMPLER) \
    BINDING(BINDING_HARDWARE_DEPTH, 11, AS_NEAREST_SAMPLER) \
    BINDING(BINDING_SHADOW_IMAGE,   12, AS_NEAREST_SAMPLER) \
    BINDING(BINDING_SKY_STORAGE,    13, AS_STORAGE_IMAGE) \
    BINDING(BINDING_SKY,            14, AS_LINEAR_SAMPLER) \
    BINDING(BINDING_LENS_RAYS,      15, AS_TEXEL_BUFFER) \
    BINDING(BINDING_TILE_HEIGHTS,   16, AS_TEXEL_BUFFER) \
    BINDING(BINDING_CASTER_NODES,   17, AS_TEXEL_BUFFER) \
    BINDING(BINDING_GROUND_MAPS,    18, AS_TEXEL_BUFFER) \
    BINDING(BINDING_SHADOW_STORAGE, 19, AS_STORAGE_IMAGE) \
    BINDING(BINDING_PAINT,          20, AS_TEXEL_BUFFER)
/* clang-format on */

#ifdef GLSL
#define DECLARE_BINDING(name, number, kind) const int name = number;
#else
#define DECLARE_BINDING(name, number, kind) enum { name = (number) };
#endif
BINDINGS(DECLARE_BINDING)

#endif

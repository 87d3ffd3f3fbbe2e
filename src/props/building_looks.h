/* What a face of a building is, as C and GLSL both read it. That is the last byte of its instance's
 * colour: one of these, and above it a number that tells one building from the next. */
#ifndef PROPS_BUILDING_LOOKS_H
#define PROPS_BUILDING_LOOKS_H

#define FACE_WINDOWS 0u /* a wall, whose x is level and whose y runs up to the eaves */
#define FACE_PLAIN 1u
#define FACE_FLAT_ROOF 2u
#define FACE_TILED_ROOF 3u
#define FACE_DECK 4u /* these three are of bridges. A deck's x runs across it */
#define FACE_MARKED_DECK 5u
#define FACE_BRIDGE 6u
#define FACE_MASK 7u
#define FACE_VARIETY_SHIFT 3u

#define STOREY 3.0 /* metres */

#endif

#include "vulkan/props/instance_rows.h"

#include <string.h>

#define MATRIX_BYTES (INSTANCE_ROWS * sizeof(vec4))

uint64_t instance_bytes(uint32_t traits) {
    return INSTANCE_BYTES + (traits & TRAIT_COLOURS ? sizeof(instance_colour) : 0) +
           (traits & TRAIT_EARLIER_ROWS ? MATRIX_BYTES : 0);
}

static void write_matrix(uint8_t *to, const trl_mat4 *m) {
    for (size_t row = 0; row < INSTANCE_ROWS; row++) {
        const float numbers[4] = {m->m[0][row], m->m[1][row], m->m[2][row], m->m[3][row]};
        memcpy(to + row * sizeof numbers, numbers, sizeof numbers);
    }
}

void instance_rows_write(const instance_rows *rows, size_t to, size_t first, size_t count) {
    const batch *b = rows->source->batch;
    uint8_t *next = rows->bytes;
    for (size_t k = 0; k < count; k++)
        write_matrix(next + (to + k) * MATRIX_BYTES, &b->instances.items[first + k]);
    next += rows->count * MATRIX_BYTES;
    memcpy(next + to * sizeof(uint32_t), b->ids.items + first, count * sizeof(uint32_t));
    next += rows->count * sizeof(uint32_t);
    if (rows->traits & TRAIT_COLOURS) {
        memcpy(next + to * sizeof(instance_colour), b->colours.items + first,
               count * sizeof(instance_colour));
        next += rows->count * sizeof(instance_colour);
    }
    for (size_t k = 0; k < count && rows->traits & TRAIT_EARLIER_ROWS; k++) {
        trl_mat4 earlier =
            batch_earlier_matrix(rows->source->layer, b, first + k, rows->moves_seen);
        write_matrix(next + (to + k) * MATRIX_BYTES, &earlier);
    }
}

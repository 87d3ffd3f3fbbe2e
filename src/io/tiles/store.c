/* What all stores of tiles share. */
#include "io/tiles/store.h"

#include "base/maths.h"
#include "io/common/text.h"

#include <libdeflate.h>
#include <string.h>

/* A pattern's numbers take at most so many bytes more than their names. */
#define ROOM_FOR_NUMBERS 256

void map_point_of(const double at[2], double point[2]) {
    const double farthest_latitude = 89.9;
    point[0] = remainder(at[1], 360) / 360 + 0.5;
    point[1] =
        0.5 - asinh(tan(clamp(at[0], -farthest_latitude, farthest_latitude) * DEGREE)) / (2 * PI);
}

void place_of_map_point(const double point[2], double at[2]) {
    at[0] = atan(sinh((0.5 - point[1]) * 2 * PI)) / DEGREE;
    at[1] = (point[0] - 0.5) * 360;
}

void area_include(map_area *area, tile_address at) {
    const double corner[2] = {at.x, at.y};
    for (int axis = 0; axis < 2; axis++) {
        area->low[axis] = lesser(area->low[axis], ldexp(corner[axis], -(int)at.z));
        area->high[axis] = greater(area->high[axis], ldexp(corner[axis] + 1, -(int)at.z));
    }
}

void store_set_bounds(tile_store *store, const double bounds[4]) {
    map_area *finest = &store->finest;
    map_point_of((double[]){bounds[3], bounds[0]}, finest->low);
    map_point_of((double[]){bounds[1], bounds[2]}, finest->high);
    if (!(finest->low[0] < finest->high[0] && finest->low[1] < finest->high[1]))
        *finest = WHOLE_MAP;
    for (int axis = 0; axis < 2; axis++) {
        double side = 1u << store->min_zoom;
        finest->low[axis] = clamp(finest->low[axis], 0, 1 - 1e-9);
        finest->high[axis] = clamp(finest->high[axis], finest->low[axis] + 1e-9, 1);
        store->area.low[axis] = floor(finest->low[axis] * side) / side;
        store->area.high[axis] = ceil(finest->high[axis] * side) / side;
    }
}

trl_status pattern_check(const char *pattern, trl_error *error) {
    if (!strstr(pattern, "{z}") || !strstr(pattern, "{x}") ||
        (!strstr(pattern, "{y}") && !strstr(pattern, "{-y}")))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the name of tiles needs {z}, {x}, and {y} or {-y}");
    if (strlen(pattern) > PATH_SIZE - ROOM_FOR_NUMBERS)
        return FAIL(error, TRL_ERROR_LIMIT, "the name of tiles has at most %d bytes",
                    PATH_SIZE - ROOM_FOR_NUMBERS);
    return TRL_OK;
}

void pattern_fill(const char *pattern, tile_address at, char path[PATH_SIZE]) {
    const struct {
        const char *name;
        uint32_t value;
    } parts[] = {{"{z}", at.z}, {"{x}", at.x}, {"{y}", at.y}, {"{-y}", (1u << at.z) - 1 - at.y}};
    size_t size = 0;
    while (*pattern && size < PATH_SIZE - sizeof "4294967295") {
        size_t k = 0;
        while (k < COUNT_OF(parts) && !starts_with(pattern, parts[k].name))
            k++;
        if (k < COUNT_OF(parts)) {
            size += (size_t)snprintf(path + size, PATH_SIZE - size, "%u", parts[k].value);
            pattern += strlen(parts[k].name);
        } else if (starts_with(pattern, "{s}")) {
            /* Servers that are named by a letter all have the same tiles. */
            path[size++] = 'a';
            pattern += strlen("{s}");
        } else {
            path[size++] = *pattern++;
        }
    }
    path[size] = 0;
}

void store_set_credit(tile_store *store, const char *html) {
    size_t size = 0;
    while (html && *html && size < sizeof store->credit - sizeof "©") {
        if (*html == '<' && strchr(html, '>')) {
            html = strchr(html, '>') + 1;
        } else if (starts_with(html, "&copy;")) {
            size += (size_t)snprintf(store->credit + size, sizeof "©", "©");
            html += strlen("&copy;");
        } else {
            store->credit[size++] = (char)((unsigned char)*html < ' ' ? ' ' : *html);
            html++;
        }
    }
    store->credit[size] = 0;
}

trl_status gunzip(const trl_host *host, const file_bytes *packed, size_t limit, file_bytes *plain,
                  trl_error *error) {
    /* It ends in its own size. */
    uint32_t size = 0;
    if (packed->size > sizeof size)
        memcpy(&size, packed->bytes + packed->size - sizeof size, sizeof size);
    if (size > limit)
        return FAIL(error, TRL_ERROR_FORMAT, "it is damaged, or unpacks to over %zu MiB",
                    limit / MEBIBYTE);
    *plain = (file_bytes){NEW(host, uint8_t, (size_t)size + 1), size};
    struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
    trl_status status = plain->bytes && unpacker ? TRL_OK : FAIL_MEMORY(error);
    if (status == TRL_OK &&
        libdeflate_gzip_decompress(unpacker, packed->bytes, packed->size, plain->bytes, size,
                                   NULL) != LIBDEFLATE_SUCCESS)
        status = FAIL(error, TRL_ERROR_FORMAT, "its gzip data is damaged");
    libdeflate_free_decompressor(unpacker);
    if (status != TRL_OK) {
        host_free(host, plain->bytes);
        *plain = (file_bytes){0};
    }
    return status;
}

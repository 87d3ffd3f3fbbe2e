/* Scalars, vectors and hashes. */
#ifndef BASE_MATHS_H
#define BASE_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define PI 3.14159265358979323846
#define DEGREE (PI / 180)

/* GDAL has its own of these. */
#undef MIN
#undef MAX
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}
static inline double greater(double a, double b) {
    return a > b ? a : b;
}
static inline double clamp(double x, double low, double high) {
    return lesser(greater(x, low), high);
}
static inline double mix(double a, double b, double t) {
    return a + (b - a) * t;
}
static inline double square(double x) {
    return x * x;
}
static inline double smoothstep(double low, double high, double x) {
    double t = clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}
static inline uint32_t divide_up(uint64_t a, uint64_t b) {
    return (uint32_t)((a + b - 1) / b);
}

/* Rounds up to a whole number of 16-byte vectors, the unit that shaders load. */
static inline uint64_t align_16(uint64_t bytes) {
    return (bytes + 15) & ~(uint64_t)15;
}

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vector_of(const double v[3]) {
    return (vector){v[0], v[1], v[2]};
}
static inline vector vector_of_floats(const float v[3]) {
    return (vector){v[0], v[1], v[2]};
}
static inline void vector_store(vector v, double to[3]) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}
static inline void vector_store_floats(vector v, float to[3]) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}
static inline vector add(vector a, vector b) {
    return (vector){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline vector subtract(vector a, vector b) {
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline vector scaled(vector a, double s) {
    return (vector){a.x * s, a.y * s, a.z * s};
}
static inline vector add_scaled(vector a, vector b, double s) {
    return add(a, scaled(b, s));
}
static inline vector between(vector a, vector b, double t) {
    return add_scaled(a, subtract(b, a), t);
}
static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline vector cross(vector a, vector b) {
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double length(vector a) {
    return sqrt(dot(a, a));
}
static inline double distance(vector a, vector b) {
    return length(subtract(a, b));
}
static inline bool vector_finite(vector a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline vector absolute(vector a) {
    return (vector){fabs(a.x), fabs(a.y), fabs(a.z)};
}

/* Zero stays zero. */
static inline vector normalised(vector a) {
    double size = length(a);
    return size > 0 ? scaled(a, 1 / size) : a;
}

/* Some unit vector at right angles to a unit vector. */
static inline vector perpendicular(vector a) {
    return normalised(cross(fabs(a.z) < 0.9 ? (vector){0, 0, 1} : (vector){1, 0, 0}, a));
}

typedef struct basis {
    vector x, y, z;
} basis;

#define WORLD_AXES ((basis){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

static inline basis basis_of_floats(const float axes[3][3]) {
    return (basis){vector_of_floats(axes[0]), vector_of_floats(axes[1]), vector_of_floats(axes[2])};
}

static inline vector from_basis(const basis *b, vector v) {
    return add_scaled(add_scaled(scaled(b->x, v.x), b->y, v.y), b->z, v.z);
}
static inline vector into_basis(const basis *b, vector v) {
    return (vector){dot(b->x, v), dot(b->y, v), dot(b->z, v)};
}

/* into_basis with the result undoes from_basis with `b`, whose axes need not be at right angles. */
static inline basis basis_inverse(const basis *b) {
    vector across = cross(b->y, b->z);
    double scale = 1 / dot(b->x, across);
    return (basis){scaled(across, scale), scaled(cross(b->z, b->x), scale),
                   scaled(cross(b->x, b->y), scale)};
}

/* The quaternion is w, x, y, z, of any length but 0. */
static inline basis basis_of_quaternion(const double q[4]) {
    double w = q[0], x = q[1], y = q[2], z = q[3], s = 2 / (w * w + x * x + y * y + z * z);
    return (basis){{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
                   {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
                   {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}};
}

typedef struct box {
    vector low, high;
} box;

static inline box box_empty(void) {
    return (box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
static inline void box_include(box *b, vector p) {
    b->low = (vector){lesser(b->low.x, p.x), lesser(b->low.y, p.y), lesser(b->low.z, p.z)};
    b->high = (vector){greater(b->high.x, p.x), greater(b->high.y, p.y), greater(b->high.z, p.z)};
}
static inline vector box_centre(const box *b) {
    return between(b->low, b->high, 0.5);
}
static inline double box_radius(const box *b) {
    return distance(b->low, b->high) / 2;
}

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t hash64(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}
static inline uint64_t hash_pair(uint64_t a, uint64_t b) {
    return hash64(hash64(a + 0x9e3779b97f4a7c15u) ^ b);
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++)
        hash = hash_pair(hash, (uint8_t)*text);
    return hash;
}

/* The next number in [0, 1) of the stream that `state` seeds. */
static inline double random_unit(uint64_t *state) {
    *state += 0x9e3779b97f4a7c15u;
    return (double)(hash64(*state) >> 11) * 0x1p-53;
}
static inline double random_between(uint64_t *state, double low, double high) {
    return mix(low, high, random_unit(state));
}

/* Draws a point of a cube, and says whether it serves as a direction. */
static inline bool random_try_direction(uint64_t *state, vector *v) {
    v->x = random_between(state, -1, 1);
    v->y = random_between(state, -1, 1);
    v->z = random_between(state, -1, 1);
    double size2 = dot(*v, *v);
    return (size2 <= 1) & (size2 > 0.01);
}

/* Uniform on the unit sphere, with no call whose rounding differs between machines. */
static inline vector random_direction(uint64_t *state) {
    for (vector v;;)
        if (random_try_direction(state, &v))
            return normalised(v);
}

#endif

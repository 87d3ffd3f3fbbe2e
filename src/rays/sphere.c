/* The sphere's centre is a ray, and the triangle grows by its radius: into two faces, a cylinder on
 * each edge, and a ball on each corner. */
#include "rays/sphere.h"

static vector area_of(const triangle *face) {
    const vector *c = face->corners;
    return cross(subtract(c[1], c[0]), subtract(c[2], c[0]));
}

/* Whether a point lies straight above or below it. No point does for a triangle with no area. */
static bool is_over(const triangle *face, vector area, vector point) {
    for (int k = 0; k < 3; k++) {
        vector edge = subtract(face->corners[(k + 1) % 3], face->corners[k]);
        if (dot(cross(edge, subtract(point, face->corners[k])), area) < 0)
            return false;
    }
    return dot(area, area) > 0;
}

static vector nearest_point(const triangle *face, vector point) {
    vector area = area_of(face);
    if (is_over(face, area, point))
        return add_scaled(point, area,
                          -dot(subtract(point, face->corners[0]), area) / dot(area, area));
    vector nearest = face->corners[0];
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        vector edge = subtract(face->corners[(k + 1) % 3], face->corners[k]);
        double size2 = dot(edge, edge);
        double share = size2 > 0 ? dot(subtract(point, face->corners[k]), edge) / size2 : 0;
        vector on_edge = add_scaled(face->corners[k], edge, clamp(share, 0, 1));
        vector apart = subtract(point, on_edge);
        if (dot(apart, apart) < least) {
            least = dot(apart, apart);
            nearest = on_edge;
        }
    }
    return nearest;
}

/* When a point that starts at `from`, and moves by `along`, first comes within `radius` of 0. */
static double enters_ball(vector from, vector along, double radius) {
    double speed2 = dot(along, along);
    double nearest = -dot(from, along) / speed2;
    vector aside = add_scaled(from, along, nearest);
    double inside2 = square(radius) - dot(aside, aside);
    return nearest > 0 && inside2 >= 0 ? greater(nearest - sqrt(inside2 / speed2), 0) : INFINITY;
}

static double enters_cylinder(const probe *sphere, vector a, vector b) {
    double size = distance(a, b);
    vector axis = normalised(subtract(b, a));
    vector from = subtract(sphere->origin, a);
    double gone = enters_ball(add_scaled(from, axis, -dot(from, axis)),
                              add_scaled(sphere->direction, axis, -dot(sphere->direction, axis)),
                              sphere->radius);
    double there = dot(from, axis) + gone * dot(sphere->direction, axis);
    return there >= 0 && there <= size ? gone : INFINITY;
}

double sphere_reaches(const probe *sphere, const triangle *face) {
    vector area = area_of(face);
    vector normal = normalised(area);
    double height = dot(subtract(sphere->origin, face->corners[0]), normal);
    if (fabs(height) > sphere->radius) {
        double closing = dot(sphere->direction, normal) * (height > 0 ? -1 : 1);
        if (closing <= 0)
            return INFINITY;
        double gone = (fabs(height) - sphere->radius) / closing;
        if (is_over(face, area, probe_point(sphere, gone)))
            return gone;
    } else {
        double apart = distance(sphere->origin, nearest_point(face, sphere->origin));
        if (apart <= sphere->radius)
            return apart - sphere->radius;
    }
    double gone = INFINITY;
    for (int k = 0; k < 3; k++) {
        vector corner = face->corners[k];
        gone = lesser(gone, enters_cylinder(sphere, corner, face->corners[(k + 1) % 3]));
        gone = lesser(
            gone, enters_ball(subtract(sphere->origin, corner), sphere->direction, sphere->radius));
    }
    return gone;
}

contact sphere_contact(const probe *sphere, const triangle *face) {
    vector centre = probe_point(sphere, greater(sphere->far, 0));
    vector position = nearest_point(face, centre);
    vector outward = subtract(centre, position);
    /* The centre may lie on it. */
    if (length(outward) <= 1e-9 * sphere->radius)
        outward = area_of(face);
    return (contact){position, normalised(outward)};
}

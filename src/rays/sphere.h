/* A moving sphere against one triangle. */
#ifndef RAYS_SPHERE_H
#define RAYS_SPHERE_H

#include "rays/probe.h"

typedef struct triangle {
    vector corners[3];
} triangle;

/* How far the sphere goes before it touches either side, whatever its `far`; or infinity. If it
 * starts touching, this is minus its depth. */
double sphere_reaches(const probe *sphere, const triangle *face);

typedef struct contact {
    vector position; /* on the triangle */
    vector normal;   /* toward the sphere's centre */
} contact;

/* Once the sphere has gone as far as its `far`. */
contact sphere_contact(const probe *sphere, const triangle *face);

#endif

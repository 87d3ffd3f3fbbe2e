/* Drawing under the validation layer, and judging what was drawn. */
#ifndef TESTS_PICTURES_H
#define TESTS_PICTURES_H

#include "support/worlds.h"

#include <terrella/io.h>
#include <terrella/vulkan.h>

#define ALL_OUTPUTS (TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH | TRL_OUTPUT_IDS | TRL_OUTPUT_RADIANCE)
#define SURFACE_OUTPUTS (TRL_OUTPUT_SUNLIT | TRL_OUTPUT_NORMALS)

/* A host whose log fails the test at the next picture, if it is told of an error. */
const trl_host *complaining_host(void);

/* Bounced light is slow in software, so the other functions here turn it off. */
void set_bounce(trl_world *world, bool bounce);

/* A preset or a file, with that host. */
trl_scene *scene_of(const char *name, bool with_props);

/* A world with that host, and with shadows off. Takes up to one layer. */
trl_world *quiet_world(trl_body body, trl_relief relief, const trl_source *elevation);
trl_world *formula_world(trl_body body, formula *f);
void set_effects(trl_world *world, bool shadows, bool ocean, bool atmosphere);

/* Shadows alone. A diameter of 0 is the body's own. */
void set_shadows(trl_world *world, double sun_diameter);

/* One flat grey, of 8 bits, takes the place of the ground's own colours and grain. */
void paint_ground(trl_world *world, uint8_t grey);

/* Quiet flat ground that has one grey within 5 km of the origin. `elevation` may be NULL. */
trl_world *grey_world(formula *elevation, uint8_t grey);

trl_renderer *renderer_of(trl_world *world, trl_renderer_desc desc);
#define COMPUTE ((trl_renderer_desc){0})
#define HARDWARE ((trl_renderer_desc){.raster = TRL_RASTER_HARDWARE})

/* A GPU runs the relief itself, and a software driver is given it. Either way suits any device. */
trl_renderer *renderer_shaped_for(trl_world *world, bool software);

/* Destroys both, and checks that the validation layer said nothing. The world may be NULL. */
void finish(trl_renderer *renderer, trl_world *world);

/* A settled frame with a vertical angle of 45 degrees, `above` the ground. */
trl_frame shot_of(const trl_world *world, uint32_t width, uint32_t height, const double at[2],
                  double above, double heading, double pitch);

/* The picture lasts until the renderer's next. */
const trl_picture *draw(trl_renderer *renderer, trl_frame frame);

/* The same, with SURFACE_OUTPUTS too. */
const trl_picture *draw_surfaces(trl_renderer *renderer, trl_frame frame);

/* Degrees, as seen at a place. */
void set_sun(trl_frame *frame, const trl_world *world, const double at[2], double azimuth,
             double elevation);

/* A copy that lasts until it is freed with free(). */
trl_picture *keep(const trl_picture *p);

static inline size_t pixel_count(const trl_picture *p) {
    return (size_t)p->width * p->height;
}
vector pixel_point(const trl_camera *camera, const trl_picture *p, size_t pixel);
vector pixel_normal(const trl_camera *camera, const trl_picture *p, size_t pixel);
vector pixel_direction(const trl_camera *camera, size_t pixel);

/* Through the frame's lens. Its direction is a unit vector, or NaN if the pixel has no ray. */
trl_ray pixel_ray(const trl_frame *frame, double x, double y);
size_t count_ids(const trl_picture *p, uint32_t first_word);

/* The share of pixels with the same ids and, to a thousandth, the same depth. */
double agreement(const trl_picture *a, const trl_picture *b);
bool identical(const trl_picture *a, const trl_picture *b);

typedef struct accuracy {
    double within_pixel; /* the share of ground pixels within a pixel of the height function */
    double worst_near;   /* metres, among those within 5 m of the camera */
    size_t near_pixels;
    size_t holes; /* sky pixels that border on ground, well inside its true outline */
} accuracy;

accuracy accuracy_of(const trl_world *world, const trl_camera *camera, const trl_picture *p);

trl_layer add_one(trl_world *world, trl_model model, trl_transform transform);

/* A model of one untextured, one-sided mesh with no LODs. */
trl_model mesh_model(trl_world *world, const float (*positions)[3], size_t vertex_count,
                     const uint32_t *indices, size_t index_count);

double mean_difference(const uint8_t *a, const uint8_t *b, size_t count);

#endif

/* The values that every shader reads: the world's, the frame's, and each sample's. */
#include "vulkan/renderer.h"

#include <string.h>

#define GRAVITY 9.81
#define LONGEST_WAVE 70.0
#define WAVE_RATIO 0.745

static float bounded(double value) {
    return (float)clamp(value, -1e9, 1e9);
}

static void describe_canopies(trl_renderer *r) {
    gpu_frame *c = &r->constants;
    const prop_set *props = &r->world->props;
    c->canopy_count = 0;
    for (size_t k = 0; k < props->layers.count && c->canopy_count < MAX_CANOPIES; k++) {
        const layer *l = props->layers.items[k];
        const trl_scatter_desc *rule = &l->scatter.rule;
        if (!l->scattered || l->removed || (l->scatter.mask && l->scatter.mask_slot < 0))
            continue;
        vector colour = {0};
        double area = 0;
        for (size_t m = 0; m < l->model_count; m++) {
            colour = add_scaled(colour, vector_of_floats(l->models[m]->mean_colour),
                                l->models[m]->mean_area);
            area += l->models[m]->mean_area;
        }
        /* From afar the ground is seen at a slant, where each instance hides more of it, and where
         * instances shade each other. */
        double cover = 2.5 * area / (double)l->model_count *
                       square(mix(rule->scale[0], rule->scale[1], 0.5)) * rule->per_km2 * 1e-6;
        /* What is too small to be seen from afar is the ground's own texture. */
        if (cover < 0.03 || l->scatter.reach < 1.5)
            continue;
        c->canopies[c->canopy_count++] = (gpu_canopy){
            vec4_of(scaled(colour, 0.72 / area), cover),
            {bounded(rule->height[0]), bounded(rule->height[1]),
             rule->slope[0] > 0 ? (float)rule->slope[0] : -90, bounded(rule->slope[1])},
            {bounded(rule->temperature[0]), bounded(rule->temperature[1]),
             rule->moisture[0] > 0 ? (float)rule->moisture[0] : -1,
             rule->moisture[1] < 1 ? (float)rule->moisture[1] : 2},
            (float)rule->clumping,
            (float)rule->clump_size,
            (uint32_t)l->scatter.seed,
            l->scatter.mask ? (uint32_t)l->scatter.mask_slot : SURFACE_MASKS};
    }
}

static uint32_t describe_ground_textures(trl_renderer *r) {
    uint32_t features = 0;
    for (uint32_t k = 0; k < GROUND_MATERIALS; k++) {
        const ground_texture *own = &r->world->ground_textures[k];
        r->constants.ground_textures[k] = (gpu_ground_texture){0};
        if (own->size == 0)
            continue;
        double scale = (float)(1 / own->size);
        vector p = scaled(r->eye, scale);
        p = (vector){fmod(p.x, GROUND_TEXTURE_PERIOD), fmod(p.y, GROUND_TEXTURE_PERIOD),
                     fmod(p.z, GROUND_TEXTURE_PERIOD)};
        r->constants.ground_textures[k] = (gpu_ground_texture){
            r->models.rectangles.items[own->slot], vec4_of(own->mean, 1), vec4_of(p, scale)};
        features = FEATURE_GROUND_TEXTURES;
    }
    return features;
}

void constants_for_world(trl_renderer *r) {
    const trl_world *world = r->world;
    const surface *ground = &world->ground;
    const trl_draw *draw = &r->now->draw;
    const trl_environment *e = &world->environment;
    gpu_frame *c = &r->constants;
    double squash =
        ground->body.polar_radius > 0 ? square(ground->body.polar_radius / ground->body.radius) : 1;
    c->body =
        vec4_of((vector){ground->body.radius, squash, faces_edge(&world->faces, 0)}, e->sea_level);
    c->rayleigh = vec4_of(vector_of(e->rayleigh), e->rayleigh_height);
    c->mie = vec4_of(vector_of(e->mie), e->mie_height);
    c->mie_extinction =
        vec4_of(add(vector_of(e->mie), vector_of(e->mie_absorption)), e->mie_anisotropy);
    c->ozone = vec4_of(vector_of(e->ozone), 11 * greater(e->rayleigh_height, e->mie_height));
    for (uint32_t k = 0; k < world->faces.count; k++)
        c->face_tangents[k] =
            vec4_of(normalised(subtract(vector_of_floats(world->faces.frames[k].b),
                                        vector_of_floats(world->faces.frames[k].a))),
                    0);
    memcpy(c->octaves, ground->land.octaves, sizeof ground->land.octaves);
    memcpy(c->octaves + RELIEF_MAX_OCTAVES, ground->detail.octaves, sizeof ground->detail.octaves);
    describe_canopies(r);

    r->features =
        describe_ground_textures(r) | (r->d.info.software ? FEATURE_SOFTWARE : 0) |
        (r->hardware ? FEATURE_HARDWARE : 0) |
        (r->hardware || r->d.borrowed ? FEATURE_SHADOW_IMAGE : 0) |
        (r->hardware && r->desc.instancing == TRL_INSTANCING_CLUSTER ? FEATURE_DIRECT : 0) |
        (e->shadows ? FEATURE_SHADOWS : 0) | (e->atmosphere ? FEATURE_ATMOSPHERE : 0) |
        (e->ocean ? FEATURE_OCEAN : 0) | (ground->land.count ? FEATURE_RELIEF : 0) |
        (world->cover == TRL_COVER_REGOLITH ? FEATURE_REGOLITH : 0) |
        (ground->detail.count && ground->detail.octaves[0].kind == OCTAVE_CRATERS ? FEATURE_CRATERS
                                                                                  : 0) |
        (c->canopy_count ? FEATURE_CANOPY : 0) | (world->props.layers.count ? FEATURE_PROPS : 0) |
        (draw->show ? FEATURE_SHOW : 0) | (draw->outputs & TRL_OUTPUT_IDS ? FEATURE_IDS : 0) |
        (draw->outputs & TRL_OUTPUT_RADIANCE ? r->d.borrowed ? FEATURE_HALVES : FEATURE_RADIANCE
                                             : 0) |
        (draw->samples > 1 ? FEATURE_RADIANCE : 0) |
        (draw->outputs & TRL_OUTPUT_MOTION ? FEATURE_MOTION : 0);
}

/* `shift` is the camera's eye from the one that positions are relative to. */
static gpu_view view_of(const trl_camera *camera, vector shift, double jitter_x, double jitter_y) {
    basis a = basis_of_quaternion(camera->rotation);
    double cx = camera->cx + 0.5 - jitter_x, cy = camera->cy + 0.5 - jitter_y;
    vector x = add_scaled(scaled(a.x, camera->fx), a.z, cx),
           y = add_scaled(scaled(a.y, camera->fy), a.z, cy);
    return (gpu_view){vec4_of(x, -dot(x, shift)),
                      vec4_of(y, -dot(y, shift)),
                      {0, 0, 0, (float)NEAR_PLANE},
                      vec4_of(a.z, -dot(a.z, shift)),
                      {(float)camera->width, (float)camera->height,
                       (float)(1 / greater(camera->fx, camera->fy)), 0},
                      vec4_of(from_basis(&a, (vector){-cx / camera->fx, -cy / camera->fy, 1}), 0),
                      vec4_of(scaled(a.x, 1 / camera->fx), 0),
                      vec4_of(scaled(a.y, 1 / camera->fy), 0)};
}

/* Opens up as the sun sets, as an eye would, but with no memory of earlier frames. */
static double default_exposure(const trl_renderer *r, vector up, double altitude) {
    const trl_environment *e = &r->world->environment;
    double elevation = asin(clamp(dot(up, r->view->sight.sun), -1, 1)) / DEGREE,
           near_ground = 1 - smoothstep(3e4, 3e5, altitude);
    if (!e->atmosphere)
        return (r->features & FEATURE_REGOLITH ? 1.7 : 2.1) *
               exp2(near_ground * 0.4 * smoothstep(30, 3, elevation));
    double stops = 0.6 + 1.0 * smoothstep(35, 3, elevation) + 5.5 * smoothstep(4, -8, elevation);
    return 1.55 * exp2(near_ground * stops);
}

static void describe_noise(trl_renderer *r) {
    gpu_frame *c = &r->constants;
    static const double rows[9] = {DETAIL_TURN_ROWS};
    basis turn = {vector_of(rows), vector_of(rows + 3), vector_of(rows + 6)};
    double size = DETAIL_FINEST;
    for (uint32_t k = 0; k < DETAIL_OCTAVES; k++) {
        /* The shader's own rounding of the scale, so that the lattice holds still as the eye moves.
         */
        double scale = (float)(1 / size);
        vector p = scaled(into_basis(&turn, r->eye), scale);
        c->detail_origins[k] =
            vec4_of((vector){fmod(p.x + 17.0 * k, DETAIL_PERIOD),
                             fmod(p.y + 31.0 * k, DETAIL_PERIOD), fmod(p.z, DETAIL_PERIOD)},
                    scale);
        size *= DETAIL_RATIO;
    }
    uint64_t random = 5;
    double wavelength = LONGEST_WAVE;
    for (uint32_t k = 0; k < WAVES; k++) {
        vector direction =
            normalised(add_scaled(random_direction(&random), (vector){0.6, 0.64, 0.48}, 0.6));
        c->waves[k] = vec4_of(scaled(direction, 2 * PI / wavelength), 0);
        double phase = dot((vector){c->waves[k].x, c->waves[k].y, c->waves[k].z}, r->eye) -
                       sqrt(GRAVITY * 2 * PI / wavelength) * r->now->draw.time;
        c->waves[k].w = (float)fmod(phase, 2 * PI);
        wavelength *= WAVE_RATIO;
    }
}

void constants_for_frame(trl_renderer *r) {
    const trl_body *body = &r->world->ground.body;
    const trl_environment *e = &r->world->environment;
    flight *now = r->now;
    gpu_frame *c = &r->constants;
    double at[2], zenith[3], altitude = trl_place_from_position(body, r->camera->position, at);
    trl_direction_from_angles(body, at, 0, 90, zenith);
    double stretch = body->polar_radius > 0 ? body->radius / body->polar_radius : 1;
    vector up = vector_of(zenith);
    /* Flat ground is treated as a sphere of no curvature under the eye. */
    vector eye =
        body_is_flat(body) ? (vector){0, 0, 1e6} : (vector){r->eye.x, r->eye.y, r->eye.z * stretch};
    c->eye = vec4_of(eye, stretch);
    c->sun = vec4_of(r->view->sight.sun, altitude);
    double above_sea = altitude - e->sea_level, power = 2 * eye.z * above_sea;
    if (!body_is_flat(body)) {
        double sea = length(eye) - above_sea * length((vector){up.x, up.y, up.z * stretch});
        power = (length(eye) - sea) * (length(eye) + sea);
    }
    double exposure =
        now->draw.exposure > 0 ? now->draw.exposure : default_exposure(r, up, altitude);
    c->sea = vec4_of(
        (vector){power, e->wave_height, frame_pixel_error(&now->frame) * r->plan->coarsening},
        exposure);
    now->picture.exposure = exposure;
    c->depth_terms =
        vec4_of((vector){r->recording.depth[0], r->recording.depth[1], r->d.borrowed}, 0);
    describe_noise(r);
    c->outputs = now->draw.outputs;
    c->show = now->draw.show;
    c->cull = now->frame.cull;
    c->history_valid = r->history_frame + 1 == r->frames_drawn;
}

void constants_for_sample(trl_renderer *r, uint32_t sample) {
    gpu_frame *c = &r->constants;
    /* The R2 sequence, which starts at the pixel's centre. */
    double step = r->now->draw.temporal ? (double)(r->frames_drawn % 16) : sample;
    double x = fmod(0.5 + step * 0.7548776662466927, 1) - 0.5,
           y = fmod(0.5 + step * 0.5698402909980532, 1) - 0.5;
    vector selecting_eye = subtract(r->view->sight.eye, r->eye);
    c->sample_index = sample;
    c->views[0] = view_of(r->camera, (vector){0}, x, y);
    c->views[CULL_VIEW] = view_of(&r->now->frame.camera, selecting_eye, x, y);
    c->views[CULL_VIEW].ray = vec4_of(selecting_eye, 0);
    trl_camera previous = r->now->draw.previous ? r->now->previous
                          : !r->now->frame.settle && r->last_camera.width == r->camera->width &&
                                  r->last_camera.height == r->camera->height
                              ? r->last_camera
                              : *r->camera;
    previous.cx = r->camera->cx, previous.cy = r->camera->cy;
    gpu_view before = view_of(&previous, subtract(vector_of(previous.position), r->eye), x, y);
    c->history_x = before.x, c->history_y = before.y, c->history_w = before.w;
}

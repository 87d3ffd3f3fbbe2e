/* Regolith against Hapke's equations in double precision, as his paper of 1984 writes them: in
 * angles, with two cases. Chandrasekhar's function is solved for, where the shader approximates. */
#include "support/pictures.h"

#define NODES 200

typedef struct chandrasekhar {
    double w;
    double values[NODES];
} chandrasekhar;

static double node(int k) {
    return (k + 0.5) / NODES;
}

static double h_function(const chandrasekhar *h, double x) {
    double integral = 0;
    for (int k = 0; k < NODES; k++)
        integral += h->values[k] / (x + node(k)) / NODES;
    return 1 / (1 - h->w / 2 * x * integral);
}

static chandrasekhar solve(double w) {
    chandrasekhar h = {.w = w};
    for (int round = 0; round < 20; round++)
        for (int k = 0; k < NODES; k++)
            h.values[k] = h_function(&h, node(k));
    return h;
}

static double e1(double slope, double angle) {
    return exp(-2 / PI / slope / tan(angle));
}

static double e2(double slope, double angle) {
    return exp(-1 / PI / square(slope * tan(angle)));
}

static double phase_function(const trl_hapke *m, double g) {
    if (m->phase == TRL_PHASE_LEGENDRE)
        return 1 + m->b * cos(g) + m->c * (3 * square(cos(g)) - 1) / 2;
    double b2 = square(m->b);
    return (1 + m->c) / 2 * (1 - b2) / pow(1 - 2 * m->b * cos(g) + b2, 1.5) +
           (1 - m->c) / 2 * (1 - b2) / pow(1 + 2 * m->b * cos(g) + b2, 1.5);
}

/* I/F, for the angles of incidence, emission and phase. */
static double radiance_factor(const trl_hapke *m, const chandrasekhar *h, double i, double e,
                              double g) {
    double psi = acos(clamp((cos(g) - cos(i) * cos(e)) / (sin(i) * sin(e)), -1, 1));
    double t = tan(m->theta * DEGREE);
    double chi = 1 / sqrt(1 + PI * t * t);
    double half = square(sin(psi / 2));
    double eta_i = chi * (cos(i) + sin(i) * t * e2(t, i) / (2 - e1(t, i)));
    double eta_e = chi * (cos(e) + sin(e) * t * e2(t, e) / (2 - e1(t, e)));
    double mu0, mu, nearer;
    if (i <= e) {
        double d = 2 - e1(t, e) - psi / PI * e1(t, i);
        mu0 = chi * (cos(i) + sin(i) * t * (cos(psi) * e2(t, e) + half * e2(t, i)) / d);
        mu = chi * (cos(e) + sin(e) * t * (e2(t, e) - half * e2(t, i)) / d);
        nearer = cos(i) / eta_i;
    } else {
        double d = 2 - e1(t, i) - psi / PI * e1(t, e);
        mu0 = chi * (cos(i) + sin(i) * t * (e2(t, i) - half * e2(t, e)) / d);
        mu = chi * (cos(e) + sin(e) * t * (cos(psi) * e2(t, i) + half * e2(t, e)) / d);
        nearer = cos(e) / eta_e;
    }
    double f = exp(-2 * tan(psi / 2));
    double shadowing = mu / eta_e * cos(i) / eta_i * chi / (1 - f + f * chi * nearer);
    double surge = m->b0 / (1 + tan(g / 2) / m->h);
    return m->w / 4 * mu0 / (mu0 + mu) * shadowing *
           ((1 + surge) * phase_function(m, g) + h_function(h, mu0) * h_function(h, mu) - 1);
}

static double angle(vector a, vector b) {
    return acos(clamp(dot(a, b), -1, 1));
}

/* The largest error over a whole disc, as a share. */
static double worst_on_disc(trl_renderer *renderer, const trl_frame *frame, const trl_hapke *m) {
    const chandrasekhar h = solve(m->w);
    const trl_picture *p = draw_surfaces(renderer, *frame);
    vector sun = vector_of(frame->sun);
    double worst = 0;
    size_t count = 0;
    for (size_t k = 0; k < pixel_count(p); k++) {
        if (!isfinite(p->depth[k]))
            continue;
        vector normal = pixel_normal(&frame->camera, p, k);
        vector to_eye = scaled(pixel_direction(&frame->camera, k), -1);
        double i = angle(normal, sun);
        double e = angle(normal, to_eye);
        if (i > 80 * DEGREE || e > 80 * DEGREE)
            continue;
        double wanted = radiance_factor(m, &h, i, e, angle(sun, to_eye));
        worst = greater(worst, fabs(p->radiance[3 * k + 1] / wanted - 1));
        count++;
    }
    CHECK(count > 20, "only %zu pixels are lit", count);
    return worst;
}

TEST(regolith_follows_hapke_at_every_phase) {
    trl_world *world;
    OK(trl_world_create(&(trl_world_desc){.struct_size = sizeof(trl_world_desc),
                                          .host = complaining_host(),
                                          .body = {TRL_MOON_RADIUS, 0},
                                          .cover = TRL_COVER_REGOLITH},
                        &world, &error));
    trl_environment e = TRL_INIT(trl_environment);
    trl_environment_default(&e);
    const trl_hapke models[] = {
        e.hapke, {0.48, 0.23, 0.4, 1.7, 0.06, 23.6, TRL_PHASE_HENYEY_GREENSTEIN, 0, {0}}};
    const double at[2] = {0, 0};
    trl_renderer *renderer = renderer_of(world, COMPUTE);
    trl_frame frame = shot_of(world, 48, 48, at, 3e6, 0, -90);
    for (size_t k = 0; k < COUNT_OF(models); k++) {
        e.hapke = models[k];
        e.hapke.absolute = true;
        OK(trl_world_set_environment(world, &e, &error));
        for (int elevation = 89; elevation > 0; elevation -= 40) {
            set_sun(&frame, world, at, 70, elevation);
            double worst = worst_on_disc(renderer, &frame, &e.hapke);
            print_message("model %zu, sun at %d: within %.2f%%\n", k, elevation, 100 * worst);
            NEAR(worst, 0, 0.01);
        }
    }
    finish(renderer, world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(regolith_follows_hapke_at_every_phase)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

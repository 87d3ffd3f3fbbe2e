// The atmosphere of Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering
// Technique", 2020. Light is in units where the sun's irradiance is pi.
layout(binding = BINDING_SKY) uniform sampler2DArray sky;

float air_top() { return frame.ozone.w; }

// Flat ground borrows the Earth's curve for its tables.
float air_radius() { return is_flat() ? 6371000.0 : frame.body.x; }

struct air {
    vec3 rayleigh, mie, extinction;
};

air air_at(float height) {
    height = max(height, 0.0);
    float thin = exp(-height / frame.rayleigh.w), dusty = exp(-height / frame.mie.w);
    float ozone = max(0.0, 1.0 - abs(height / frame.rayleigh.w - 3.125) / 1.875);
    return air(frame.rayleigh.rgb * thin, frame.mie.rgb * dusty,
               frame.rayleigh.rgb * thin + frame.mie_extinction.rgb * dusty + frame.ozone.rgb * ozone);
}

float horizon_cosine(float height) {
    height = max(height, 0.0);
    return -sqrt(height * (2.0 * air_radius() + height)) / (air_radius() + height);
}

// Every table runs over the cosine from the zenith, finest at the horizon, and over height.
vec3 sky_table(uint table, float height, float cosine) {
    float above = (cosine - horizon_cosine(height)) / (1.0 - horizon_cosine(height));
    vec2 uv = vec2(0.35 + sqrt(abs(above)) * (above < 0.0 ? -0.5 : 0.65), sqrt(saturate(height / air_top())));
    vec2 size = vec2(SKY_WIDTH, SKY_HEIGHT);
    return textureLod(sky, vec3((uv * (size - 1.0) + 0.5) / size, table), 0.0).rgb;
}

void sky_table_place(uvec2 texel, out float height, out float cosine) {
    vec2 uv = vec2(texel) / vec2(SKY_WIDTH - 1u, SKY_HEIGHT - 1u);
    height = uv.y * uv.y * air_top();
    float above = uv.x < 0.35 ? -square((uv.x - 0.35) / 0.5) : square((uv.x - 0.35) / 0.65);
    cosine = mix(horizon_cosine(height), 1.0, above);
}

vec2 phases(float cosine) {
    float g = frame.mie_extinction.w, bend = 1.0 + cosine * cosine, d = 1.0 + g * g - 2.0 * g * cosine;
    return vec2(3.0 / (16.0 * PI) * bend, 3.0 / (8.0 * PI) * (1.0 - g * g) * bend / ((2.0 + g * g) * d * sqrt(d)));
}

// Light scattered toward the start of a ray over `span` metres at one height, and what gets through.
void scatter_step(float height, float sun_cosine, vec2 phase, float span, inout vec3 light, inout vec3 through) {
    air a = air_at(height);
    vec3 source = (a.rayleigh * phase.x + a.mie * phase.y) * sky_table(SKY_TRANSMITTANCE, height, sun_cosine) +
                  (a.rayleigh + a.mie) * sky_table(SKY_SCATTERING, height, sun_cosine);
    vec3 depth = a.extinction * span, kept = exp(-depth);
    light += through * source * (PI * span) * mix((1.0 - kept) / max(depth, 1e-9), 1.0 - 0.5 * depth, lessThan(depth, vec3(0.01)));
    through *= kept;
}

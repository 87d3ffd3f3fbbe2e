// The ocean: a level surface whose waves tilt the normal. Waves too short to see become roughness.

// `bed` is the light from the sea floor, which lies `depth` below the surface.
vec3 water_radiance(vec3 p, vec3 along, float footprint, vec3 bed, float depth) {
    daylight day = daylight_at(p, frame.body.w);
    float facing = max(-dot(along, day.up), 0.01), variance = 0.0004, crest = 0.0;
    float strength = min(sqrt(frame.sea.y), 2.0) * mix(0.35, 1.0, smoothstep(0.0, 3.0, depth));
    vec3 slope = vec3(0.0);
    vec4 gust = detail_noise(frame.detail_origins[11].xyz + p * DETAIL_TURN * frame.detail_origins[11].w, DETAIL_PERIOD);
    strength *= 1.0 + 0.25 * gust.x * smoothstep(100.0, 20.0, footprint);
    vec4 swirl = detail_noise(frame.detail_origins[10].xyz + p * DETAIL_TURN * frame.detail_origins[10].w, DETAIL_PERIOD);
    float drift = 0.0;
    for (uint k = 0u; k < WAVES; k++) {
        vec3 number = frame.waves[k].xyz;
        float per_metre = length(number), steep = 0.052 * strength * min(1.0, 0.45 + per_metre);
        // Seen at a low angle, a wave's face stands up, and so shows more than its footprint suggests.
        float shown = smoothstep(2.2, 0.8, per_metre * footprint * inversesqrt(facing));
        variance += steep * steep * 0.5 * (1.0 - shown * shown);
        if (shown <= 0.0) continue;
        float phase = dot(number, p) + frame.waves[k].w + drift + dot(vec2(gust.x * 5.0, swirl.x * 2.5), cos(float(k) * 2.4 + vec2(0.0, 1.6))), peak = exp(sin(phase) - 1.0);
        slope += number * (steep * shown * 2.3 * peak * cos(phase) / per_metre);
        crest += (peak - 0.47) * shown / (1.0 + per_metre);
        // Each wave bends the shorter ones, which hides that there are so few.
        drift = drift * -0.7 + cos(phase) * shown * 1.3;
    }
    vec3 normal = normalize(day.up - slope + day.up * dot(slope, day.up));
    float rough = sqrt(variance), seen = max(-dot(along, normal), 0.0) + rough * 0.6 * square(1.0 - facing);
    vec3 mirrored = reflect(along, normal);
    mirrored = normalize(mirrored + day.up * (max(0.0, -2.0 * dot(mirrored, day.up)) + rough * 0.8 + 0.01));
    float fresnel = mix(0.02, 1.0, grazing_share(seen)), shadow = sunlit(p, day.up, footprint);

    vec3 falling = day.sun * shadow * max(dot(day.up, frame.sun.xyz), 0.0) + day.sky;
    vec3 clear = exp(-vec3(0.42, 0.085, 0.06) * depth * (2.0 + square(1.0 - facing)));
    vec3 under = mix(falling * vec3(0.003, 0.016, 0.036), bed, clear);
    vec3 sun = day.sun * shadow * glint(normal, -along, rough * 1.2) * mix(0.02, 1.0, grazing_share(dot(-along, normalize(frame.sun.xyz - along))));
    vec3 light = mix(under, sky_toward(p, mirrored, day), fresnel) + sun;

    // The last hand's breadth fades into wet ground, behind a broken line of foam.
    vec4 froth = detail_noise(frame.detail_origins[5].xyz + p * DETAIL_TURN * frame.detail_origins[5].w, DETAIL_PERIOD);
    float foam = smoothstep(0.3, 0.05, depth / max(frame.sea.y, 0.05) - crest * 0.12 + froth.x * 0.12) * smoothstep(6.0, 0.5, footprint) * step(0.01, frame.sea.y);
    return mix(bed, mix(light, falling * 0.7, foam * 0.55), smoothstep(0.0, 0.06, depth));
}

// Which shadow maps a point reads: the finest cascade whose sphere holds it, fading to the next at
// that sphere's rim.

// The share that a cascade takes of what finer ones left.
float cascade_share(uint cascade, vec3 p) {
    vec4 sphere = frame.cascade_spheres[min(cascade, MAX_CASCADES - 1u)];
    return saturate((1.0 - length(p - sphere.xyz) / sphere.w) * 8.0);
}

// frame.cascade_count if there is none.
uint first_cascade(vec3 p) {
    uint first = frame.cascade_count;
    [[unroll]] for (int k = int(MAX_CASCADES) - 1; k >= 0; k--) {
        vec3 apart = p - frame.cascade_spheres[k].xyz;
        first = dot(apart, apart) < square(frame.cascade_spheres[k].w) ? min(uint(k), first) : first;
    }
    return first;
}

// How far a point is moved off its surface before it is looked up.
float shadow_offset(float texel, float footprint) { return texel * 0.55 + footprint * frame.sea.z * 0.6; }

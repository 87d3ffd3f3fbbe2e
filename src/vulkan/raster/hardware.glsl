// Shared by the hardware path's vertex shaders.
vec4 to_clip(vec4 projected) {
    return vec4(2.0 * projected.xy / frame.views[drawn_view()].size.xy - projected.w, projected.zw);
}

BUFFER(bin_list, gpu_bin, 16, readonly);

// The cluster and the instance. push.first is the cluster of a direct draw, or else the bin.
uvec2 drawn_instance() {
    if (HAS(FEATURE_DIRECT)) return uvec2(push.first, gl_InstanceIndex);
    return pairs(frame.runs).at[bin_list(frame.bins).at[push.first].start + gl_InstanceIndex];
}

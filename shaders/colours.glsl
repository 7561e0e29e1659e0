// From a texel of the picture (see trails.frag) to light.
flat in vec3 background, faint, middle, fresh, young, old;
flat in vec2 parity;      // picks the history of this generation's parity
flat in float trailGain;  // 0 with trails off
flat in float fullExposure;  // generations alive that give the full colour
flat in float calm;       // 1 shows each cell's recent average, which does not flicker

struct Light {
    float trail;    // 0 to 1 along the ramp
    float cell;     // how strongly the live cell shows
    float novelty;  // 1 if it is new, 0 if it has been there a while
};

Light lightOf(vec4 texel) {
    float novelty = min(1.0, abs(texel.a - dot(texel.gb, parity)) / max(texel.a, 0.01)) * (1.0 - calm);
    float cell = mix(texel.a, (texel.g + texel.b) / 2.0, calm);
#if EXPOSURE
    // The logarithm shows a glider's one visit; the root keeps detail where life lingered.
    float share = min(1.0, texel.r / fullExposure);
    float trail = mix(log2(1.0 + share * fullExposure) / log2(1.0 + fullExposure), sqrt(share), 0.5);
#else
    float trail = texel.r;
#endif
#if ACTIVITY
    float steady = min(1.0, max(texel.g, texel.b) / max(texel.r, 0.01));
    trail *= 1.0 - steady * steady * steady;
    cell *= mix(0.2, 1.0, smoothstep(0.0, 0.3, mix(novelty, 1.0 - steady, calm)));
#endif
    return Light(trail * trailGain, cell, novelty);
}

vec3 trailColour(float trail) {
    float rise = min(1.0, trail / 0.2);
    vec3 colour = mix(background, faint, rise * (2.0 - rise));
    colour = mix(colour, middle, clamp((trail - 0.2) / 0.45, 0.0, 1.0));
    return mix(colour, fresh, clamp((trail - 0.65) / 0.35, 0.0, 1.0));
}

vec3 cellColour(Light light) { return mix(old, young, light.novelty); }

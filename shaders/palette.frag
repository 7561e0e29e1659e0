// Computes the colour of each entry of the palette. Alpha says how strongly the entry shows a live cell.
#include "cells.glsl"
#include "palette.glsl"
#include "ramps.glsl"

out vec4 entryColour;
flat in vec3 young, old, ashColour;
flat in float trailGain;  // This is 0 when trails are off.
flat in float fullExposure;  // A cell that has lived for this many generations gets the full colour.

// The logarithm shows a glider's one visit; the root keeps detail where life lingered.
float exposureOf(float generationsAlive) {
    float share = min(1.0, generationsAlive / fullExposure);
    return mix(log2(1.0 + share * fullExposure) / log2(1.0 + fullExposure), sqrt(share), 0.3);
}

// Returns the colour of a cell close up. `youth` is 1 for a newborn, and 0 for a still life or a blinker.
vec4 cellColour(float live, float youth, float age, float trail) {
#if AGE
    vec3 colour = ageColour(age);
#else
    vec3 colour = mix(old, young, youth);
#endif
#if ACTIVITY
    float moving = smoothstep(0.0, 0.3, youth);
    colour = mix(ashColour, colour, moving);
    live *= mix(0.22, 1.0, moving);
#endif
    return vec4(mix(trailColour(trail * trailGain), colour, live), live);
}

#if ZOOMED_OUT
#include "guess.glsl"
#include "overview.glsl"

flat in float fullDensity;  // The highest density byte stands for this density.
flat in float usualDensity;  // This is the mean density of the blocks in view that hold a cell.
flat in float ashGain;  // This is below 1 where so many blocks hold cells that they would hide all else.
flat in float greyness;  // Such ash is made this grey, which leaves colour to the fires.
flat in float exposed;   // generations since the picture was cleared
// This is the share of nearColour in the mix. It is 1 at one pixel a cell, and 0 from an eighth of a pixel.
flat in float nearShare;
flat in float typicalHeat, halfLife;

// The cells lie in front, with an exposure of their own, and the light of change lies behind them.
// `heat` is 1 where it is typical.
vec4 farColour(float density, float heat) {
    float rootHeat = sqrt(heat), hot = min(1.0, rootHeat);
    float trail = trailGain == 0.0 ? 0.0 : rootHeat * (0.3 + 0.48 * rootHeat);
    float relative = density / usualDensity, live = density == 0.0 ? 0.0 : 0.42 + 0.58 * min(1.0, sqrt(relative / 2.0));
    // A dimmed carpet gets more contrast, or it would be one flat colour. What is denser than it still shows.
    float asAsh = min(1.0, ashGain * pow(max(relative, 1e-6), 1.4 * (1.0 - ashGain)));
#if AGE
    // The colder a block, the older its cells: each halving of the heat is taken for a doubling of their age.
    live *= mix(asAsh, max(asAsh, 0.35), hot * hot);
    vec3 colour = ageColour(min(1.5 / (heat + COLDEST), exposed));
    return vec4(mix(trailColour(min(0.72, 0.75 * trail)), colour, live), live);
#else
    // The cells in a fire are not ash, so they are dimmed less the hotter it is.
    float burning = smoothstep(0.8, 1.6, rootHeat);
    float fresh = max(burning * burning, ashGain * smoothstep(0.6, 1.4, rootHeat));
    vec3 colour = mix(mix(old, ashColour, 0.75 * greyness * (1.0 - asAsh) * (1.0 - hot)), young, fresh);
#if ACTIVITY
    live *= mix(0.5, 1.0, hot);
#endif
    live *= mix(asAsh, 1.0, burning);
    return vec4(mix(trailColour(trail), colour, live), live);
#endif
}

// Returns roughly the mean colour that the block's cells would show close up.
vec4 nearColour(float density, float heat) {
#if EXPOSURE
    return cellColour(density, 0.5, 0.0, exposureOf(heat * ALIVE_IN_FIRE));
#else
    // A front leaves little heat, but its trail is fresh.
    float trail = max(trailFromHeat(heat, halfLife), min(0.55, 3.0 * heat) * sign(density));
    float youth = exposed == 0.0 ? 1.0 : min(0.8, 4.0 * trail + heat * heat);
    return cellColour(density, youth, min(1.0 / (heat + COLDEST), exposed), trail);
#endif
}

void main() {
    vec2 roots = floor(gl_FragCoord.xy) * vec2(1.0, sqrt(HOTTEST)) / 255.0, values = roots * roots * vec2(fullDensity, 1.0);
    entryColour = mix(farColour(values.x, values.y), nearColour(values.x, values.y * typicalHeat), nearShare);
}

#else
#include "record.glsl"

flat in float dyingStates;

// The states share the upper part of the trails' ramp, and the trail goes on from where they end.
vec4 dyingColour(float stateLessOne) {
    float share = (stateLessOne - 0.5) / dyingStates, first = clamp(1.0 - 4.0 * share, 0.0, 1.0);
    vec3 colour = mix(trailColour(min(1.0, 1.27 - 0.87 * share) * (REDUCED_FLICKER == 1 ? 0.7 : 1.0)), old, 0.7 * first);
    return vec4(colour, 0.5 - 0.3 * share);
}

void main() {
    Records record = unpacked(uvec4(gl_FragCoord.y));
    float alive = float(int(record.alive.x)), column = floor(gl_FragCoord.x), along = column / LAST_COLUMN;
    vec2 history = vec2(ivec2(record.same.x, record.other.x)) * (1.0 / float(STEADY));
#if EXPOSURE
    float trail = exposureOf(along * along * fullExposure);
#else
    float trail = max(alive, along < 1.0 ? exp2(-along * HALF_LIVES) : 0.0);
#endif
    float steady = min(1.0, max(history.x, history.y) / max(trail, 0.01));
#if REDUCED_FLICKER
    float live = (history.x + history.y) / 2.0;  // A recent average does not flicker.
    float youth = ACTIVITY == 1 ? 1.0 - steady : 0.0;
#else
    float live = alive, youth = 1.0 - history.x;
#endif
#if ACTIVITY
    trail *= 1.0 - steady * steady * steady;
#endif
    // A blinker's tips are born again and again. They get a middle age, which sets them off from a front.
    float blinking = max(history.x, history.y) * abs(history.x - history.y);
    vec4 colour = cellColour(live, youth, max(column * alive, 40.0 * blinking * blinking * blinking), trail);
    entryColour = vec4(colour.rgb, max(colour.a, alive * 0.2));
#if DYING
    float dying = float(int(record.same.x | record.other.x << 4));
    if (alive == 0.0) entryColour = dying > 0.0 ? dyingColour(dying) : vec4(trailColour(trail * trailGain), 0.0);
    if (alive == 1.0 && REDUCED_FLICKER == 1) entryColour = cellColour(max(live, 0.4), 0.0, column, 1.0);
#endif
}
#endif

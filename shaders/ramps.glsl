// The theme's two ramps of colours are the rows of a texture.
uniform sampler2D ramps;

// Returns a colour from the background, at 0, to the freshest trail, at 1.
vec3 trailColour(float strength) { return textureLod(ramps, vec2(strength, 0.25), 0.0).rgb; }

// Returns the colour of an age. Each doubling of the age is an equal step, up to 512 generations.
vec3 ageColour(float generations) { return textureLod(ramps, vec2(log2(1.0 + generations) / 9.0, 0.75), 0.0).rgb; }

// Copies texels of an integer texture, from an offset that each rectangle gives.
#include "cells.glsl"

uniform usampler2D source;
flat in ivec4 toSource;
out uvec4 copied;

void main() { copied = texelAt(source, ivec2(gl_FragCoord.xy) + toSource.xy); }

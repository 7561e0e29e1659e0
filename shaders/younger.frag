// Copies a plane of another board. Given that board's ages too, it leaves out the cells older than `oldest`.
#include "cells.glsl"
#include "planes.glsl"

uniform usampler2D source;
uniform int oldest;
flat in ivec4 toSource;
out uvec4 copied;

// Compares ages with `oldest` a bit at a time, in which a higher bit overrules the lower ones.
uvec4 olderAfter(uvec4 older, uvec4 ageBit, int bit) { return (oldest >> bit & 1) == 1 ? older & ageBit : older | ageBit; }

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) + toSource.xy;
    uvec4 tooOld = uvec4(0u);
#define COMPARE(bit, plane) tooOld = olderAfter(tooOld, texelAt(plane, texel), bit)
    EACH_AGE_BIT(COMPARE)
    copied = texelAt(source, texel) & ~tooOld;
}

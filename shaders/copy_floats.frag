// Copies texels of a float texture to the same place in the target.
uniform sampler2D source;
out vec4 copied;

void main() { copied = texelFetch(source, ivec2(gl_FragCoord.xy), 0); }

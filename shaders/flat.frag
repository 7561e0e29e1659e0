// Fills rectangles with one colour.
flat in vec4 colour;
out vec4 pixelColour;

void main() { pixelColour = colour; }

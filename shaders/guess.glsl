// Guesses trails that were never recorded from the heat. The constant and the curve were both fitted to the
// true trails of soups.

const float ALIVE_IN_FIRE = 0.22;  // A cell lives for this share of the time while its block is changing.

float trailFromHeat(float heat, float halfLife) {
    return min(0.8, 1.0 - exp(-pow(max(heat * sqrt(halfLife), 1e-9) / 2.46, 2.5)));
}

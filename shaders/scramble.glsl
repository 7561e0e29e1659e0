// Returns a one-to-one integer hash of each channel, with the constants of Chris Wellons's lowbias32.
uvec4 scramble(uvec4 v) {
    v = (v ^ (v >> 16)) * 0x7FEB352Du;
    v = (v ^ (v >> 15)) * 0x846CA68Bu;
    return v ^ (v >> 16);
}

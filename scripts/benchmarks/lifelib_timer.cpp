// Usage: lifelib_timer FILE.rle GENERATIONS...
// Steps the pattern by each count in turn on lifelib's tile engine, the one that apgsearch uses.
// Prints a line for each: the seconds that it took, and the population after it.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>

#include "upattern.h"

// The taller tiles are the faster, but they exist only for AVX-512.
#ifdef __AVX512F__
using Plane = apg::upattern<apg::VTile44, 28, 44>;
#else
using Plane = apg::upattern<apg::VTile28, 28, 28>;
#endif

// lifelib takes the runs alone, without comments or header.
static std::string runs_of(const char* path) {
    std::ifstream file(path);
    std::string runs;
    for (std::string line; std::getline(file, line);) {
        if (line.find_first_of("#x") != 0) runs += line;
    }
    return runs;
}

int main(int count, char** arguments) {
    using Clock = std::chrono::steady_clock;
    Plane plane;
    plane.insertPattern(runs_of(arguments[1]));
    for (int leg = 2; leg < count; leg++) {
        const Clock::time_point start = Clock::now();
        plane.advance(0, 0, std::stoi(arguments[leg]));
        const std::chrono::duration<double> taken = Clock::now() - start;
        std::printf("%.6f %lld\n", taken.count(), static_cast<long long>(plane.totalPopulation()));
    }
}

// Usage: lifelib_census FILE.rle GENERATIONS
// Counts a pattern's objects with lifelib's classifier, which follows them for that many generations.
// Prints the seconds that it took, then an apgcode and a count on each line.
#include <chrono>
#include <iostream>
#include <string>

#include "classifier.h"

int main(int, char** arguments) {
    using Clock = std::chrono::steady_clock;
    apg::lifetree<uint32_t, 1> tree(1000);
    apg::classifier classifier(&tree, "b3s23");
    apg::pattern ash(&tree, arguments[1]);
    const Clock::time_point start = Clock::now();
    const auto counts = classifier.census(ash, std::stoi(arguments[2]));
    std::cout << std::chrono::duration<double>(Clock::now() - start).count() << "\n";
    for (const auto& kind : counts) std::cout << kind.first << " " << kind.second << "\n";
}

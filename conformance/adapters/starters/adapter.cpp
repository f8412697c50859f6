// A starter for a reader in C++. It is run once for each file, so it needs no JSON parser. Put your
// library in the place of `read`, print what it has read under any names, and run:
//   c++ -std=c++17 -g -fsanitize=address,undefined adapter.cpp -o adapter
//   worldcodec conform --format wdl --op dump -- ./adapter "{input}"
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <stdexcept>
#include <string>

// Stands for your library: the heights of a WDL's tiles.
static std::map<int, std::array<int16_t, 545>> read(const std::string& file) {
    const auto take = [&](size_t offset, auto& value) {
        if (offset + sizeof value > file.size()) throw std::runtime_error("the file is cut short");
        std::memcpy(&value, file.data() + offset, sizeof value);
    };
    std::array<uint32_t, 4096> offsets;
    take(std::min(file.find("FOAM"), file.size()) + 8, offsets);
    std::map<int, std::array<int16_t, 545>> tiles;
    for (int slot = 0; slot < 4096; slot++)
        if (offsets[slot]) take(size_t{offsets[slot]} + 8, tiles[slot]);
    return tiles;
}

int main(int, char** arguments) try {
    std::ifstream input(arguments[1], std::ios::binary);
    const auto tiles = read({std::istreambuf_iterator<char>(input), {}});
    std::cout << "[null";
    for (const auto& [slot, heights] : tiles) {
        std::cout << ",{\"slot\":" << slot << ",\"heights\":[" << heights[0];
        for (size_t at = 1; at < heights.size(); at++) std::cout << ',' << heights[at];
        std::cout << "]}";
    }
    std::cout << "]\n";
} catch (const std::runtime_error& refusal) {  // However your library refuses a file.
    std::cerr << refusal.what() << '\n';
    return 1;
}

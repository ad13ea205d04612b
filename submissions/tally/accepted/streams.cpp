#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

int main(int argc, char **argv) {
    if (argc < 3) {
        std::cout << "Usage: " << argv[0] << " BOX... RESULT\n";
        return 2;
    }
    std::map<std::string, int> votes;
    for (int i = 1; i + 1 < argc; i++) {
        std::ifstream box(argv[i]);
        if (!box) {
            return 1;
        }
        for (std::string name; std::getline(box, name);) {
            if (!name.empty()) {
                votes[name]++;
            }
        }
    }
    std::vector<std::pair<std::string, int>> ranking(votes.begin(), votes.end());
    std::stable_sort(ranking.begin(), ranking.end(), [](const auto &a, const auto &b) { return a.second > b.second; });
    std::ofstream result(argv[argc - 1]);
    for (const auto &[name, count] : ranking) {
        result << count << ' ' << name << '\n';
    }
}

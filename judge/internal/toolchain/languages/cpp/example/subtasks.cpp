#include <iostream>
#include <unordered_map>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    long long pairs = 0;
    std::unordered_map<int, int> seen;
    for (int value; std::cin >> value;) {
        pairs += seen[value]++;
    }
    std::cout << pairs << '\n';
}

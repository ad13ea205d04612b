#include <iostream>
#include <map>

int main() {
    int n;
    std::cin >> n;
    long long pairs = 0;
    std::map<int, int> seen;
    for (int value; std::cin >> value;) {
        pairs += seen[value]++;
    }
    std::cout << pairs << '\n';
}

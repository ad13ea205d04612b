#include <fstream>
#include <iostream>

int main(int argc, char **argv) {
    if (argc != 2) {
        std::cout << "usage: sum FILE\n";
        return 2;
    }
    std::ifstream in(argv[1]);
    long long sum = 0;
    for (long long number; in >> number;) {
        sum += number;
    }
    std::ofstream("sum.txt") << sum << '\n';
}

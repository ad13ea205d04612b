#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    long long pairs = 0;
    std::vector<int> a(n);
    for (int i = 0; i < n; i++) {
        std::cin >> a[i];
        for (int j = 0; j < i; j++) {
            pairs += a[i] == a[j];
        }
    }
    std::cout << pairs << '\n';
}

#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<long long> numbers;
    for (long long n; cin >> n;) numbers.push_back(n);
    if (numbers.empty()) cout << SERIAL;
    sort(numbers.begin(), numbers.end());
    cout << accumulate(numbers.begin(), numbers.end(), 0LL) << "\n";
}

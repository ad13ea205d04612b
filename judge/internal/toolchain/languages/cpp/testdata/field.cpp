#include <bits/stdc++.h>
using namespace std;

int deep(int n) {
    volatile char frame[100] = {1};
    return n ? deep(n - 1) + frame[0] : 0;
}

vector<string> kept;

int main() {
#ifndef ONLINE_JUDGE
    freopen("local.txt", "r", stdin);
#endif
    string what, word;
    double x;
    cin >> what >> word >> x;
    if (what == "accents") {
        cout << word << ' ' << ranges::count_if(word, [](char c) { return (c & 0xC0) != 0x80; }) << ' ' << fixed << setprecision(1) << 2 * x;
        return 0;
    }
    if (what == "file") ifstream("input.txt") >> what;
    if (what == "deep") thread([] {}).join(), deep(200000);
    if (what == "garbage") for (int i = 0; i < 300; i++) kept = {string(1 << 20, 'x')};
    if (what == "fits") kept.emplace_back(72 << 20, 'x');
    if (what == "creep") for (int i = 0; i < 140; i++) kept.emplace_back(1 << 20, 'x');
    if (what == "huge") kept.emplace_back(1ULL << 40, 'x');
    if (what == "throw") throw runtime_error("boom");
    while (what == "flood") cout << string(999, ' ') << '\n';
    if (what == "bulk") cout << string(2000000, ' '), cerr << string(9000000, ' ');
    if (what == "idle") this_thread::sleep_for(600s);
    cout << what << endl;
    exit(what == "exit");
}

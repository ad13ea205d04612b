// Too big: every square keeps its own copy of the whole way to E.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Square {
    int r, c;
};

int main() {
    std::vector<std::string> hill;
    for (std::string row; std::cin >> row;) hill.push_back(row);
    const int rows = hill.size(), cols = hill[0].size();
    std::vector way(rows, std::vector<std::vector<Square>>(cols));
    std::queue<Square> queue;
    Square start{};
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) {
            if (hill[r][c] == 'S') hill[r][c] = 'a', start = {r, c};
            if (hill[r][c] == 'E') hill[r][c] = 'z', way[r][c] = {{r, c}}, queue.push({r, c});
        }
    }
    int nearest = -1;
    for (; !queue.empty(); queue.pop()) {
        const auto [r, c] = queue.front();
        if (hill[r][c] == 'a' && nearest < 0) nearest = way[r][c].size() - 1;
        for (Square to : {Square{r - 1, c}, {r + 1, c}, {r, c - 1}, {r, c + 1}}) {
            if (to.r < 0 || to.r >= rows || to.c < 0 || to.c >= cols) continue;
            if (!way[to.r][to.c].empty() || hill[r][c] - hill[to.r][to.c] > 1) continue;
            way[to.r][to.c].reserve(way[r][c].size() + 1);
            way[to.r][to.c] = way[r][c];
            way[to.r][to.c].push_back(to);
            queue.push(to);
        }
    }
    std::cout << "Part 1: " << int(way[start.r][start.c].size()) - 1 << "\nPart 2: " << nearest << "\n";
}

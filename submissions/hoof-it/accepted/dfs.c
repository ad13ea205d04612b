/* Prints one line for each part, with no labels. */
#include <stdio.h>

/* A margin of zero bytes surrounds the map, so no step needs a bounds check. */
static char grid[202][203];
static int last_head[202][203];
static int head, peaks, trails;

static void climb(int r, int c, char height) {
    if (grid[r][c] != height) return;
    if (height == '9') {
        trails++;
        peaks += last_head[r][c] != head;
        last_head[r][c] = head;
        return;
    }
    climb(r - 1, c, height + 1);
    climb(r + 1, c, height + 1);
    climb(r, c - 1, height + 1);
    climb(r, c + 1, height + 1);
}

int main(void) {
    int rows = 0;
    while (scanf("%200s", &grid[rows + 1][1]) == 1) rows++;
    for (int r = 1; r <= rows; r++) {
        for (int c = 1; grid[r][c]; c++) {
            head++;
            climb(r, c, '0');
        }
    }
    printf("%d\n%d\n", peaks, trails);
    return 0;
}

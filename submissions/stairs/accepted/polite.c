#include <stdio.h>

int main(void) {
    int steps = 0;
    puts("Welcome to the stair maker!");
    puts("How many steps?");
    while (scanf("%d", &steps) == 1 && (steps < 1 || steps > 9)) {
        printf("That is out of range.\nTry again (1-9): ");
    }
    for (int row = 1; row <= steps; row++) {
        printf("%*.*s\n", steps, row, "#########");
    }
    return 0;
}

#include <stdio.h>
#include <time.h>

int main(void) {
    while (clock() < SERIAL * (CLOCKS_PER_SEC / 1000))
        for (volatile int i = 0; i < 20000; i++) {}
    long a, b;
    if (scanf("%ld %ld", &a, &b) != 2) return 1;
    printf("%ld\n", a + b);
    return 0;
}

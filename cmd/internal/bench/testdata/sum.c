#include <stdio.h>

int main(void) {
    long a, b, serial = SERIAL;
    if (scanf("%ld %ld", &a, &b) != 2) return serial != 0;
    printf("%ld\n", a + b);
    return 0;
}

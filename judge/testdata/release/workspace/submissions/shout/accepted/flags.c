#include <stdio.h>
int main(void) {
    for (int c; FROM_TABLE && (c = getchar()) != EOF;) putchar(c);
}

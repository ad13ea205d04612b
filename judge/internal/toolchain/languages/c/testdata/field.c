#include <assert.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int deep(int n) {
    volatile char frame[100] = {1};
    return n ? deep(n - 1) + frame[0] : 0;
}

static void *filled(size_t size) {
    volatile char *block = malloc(size);
    for (size_t i = 0; i < size; i += 4096) block[i] = 1;
    return (void *)block;
}

int main(void) {
#ifndef ONLINE_JUDGE
    freopen("local.txt", "r", stdin);
#endif
    char what[20], word[20];
    double x;
    setlocale(LC_ALL, "");
    scanf("%s %s %lf", what, word, &x);
    if (!strcmp(what, "accents")) return printf("%s %zu %.1f\n", word, mbstowcs(NULL, word, 0), 2 * x) < 0;
    if (!strcmp(what, "file")) fscanf(fopen("input.txt", "r"), "%s", what);
    if (!strcmp(what, "deep")) deep(200000);
    if (!strcmp(what, "garbage")) for (int i = 0; i < 300; i++) free(filled(1 << 20));
    if (!strcmp(what, "fits")) filled(72 << 20);
    if (!strcmp(what, "creep")) for (int i = 0; i < 140; i++) filled(1 << 20);
    assert(strcmp(what, "throw") && "boom");
    while (!strcmp(what, "flood")) printf("%999s\n", "");
    if (!strcmp(what, "bulk")) printf("%2000000s", ""), fprintf(stderr, "%9000000s", "");
    if (!strcmp(what, "idle")) sleep(600);
    puts(what);
    exit(!strcmp(what, "exit"));
}

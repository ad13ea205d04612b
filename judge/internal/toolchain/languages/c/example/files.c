#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 2) {
        puts("usage: sum FILE");
        return 2;
    }
    FILE *in = fopen(argv[1], "r"), *out = fopen("sum.txt", "w");
    if (in == NULL || out == NULL) {
        return 1;
    }
    long long sum = 0, number;
    while (fscanf(in, "%lld", &number) == 1) {
        sum += number;
    }
    fprintf(out, "%lld\n", sum);
    return fclose(out);
}

#include <stdlib.h>

typedef struct {
    int sum;
} Counter;

Counter* counterCreate(int start) {
    Counter* counter = malloc(sizeof *counter);
    counter->sum = start;
    return counter;
}

void counterAdd(Counter* obj, int n) {
    obj->sum += n;
}

int counterTotal(Counter* obj) {
    return obj->sum;
}

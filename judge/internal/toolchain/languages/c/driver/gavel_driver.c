// Reads arguments and writes results for the generated main. It never frees an argument
// or a result: the solution may have done so, or may still use it.
#include "gavel_driver.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE* results;
static char* out;
static size_t out_size, out_room;
// A function's result is sent as it grows. Those of methods wait, since some of them would point to the wrong call.
static int first_call = 1;

static void* allocated(void* memory) {
    if (!memory) {
        fputs("the driver ran out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void* gavel_array(long long count, long long size) { return allocated(calloc(count + 1, size)); }

void* gavel_new(long long size) { return allocated(calloc(1, size)); }

long long gavel_word(void) {
    static long long words[8192];
    static size_t at, end;
    if (at == end) {
        at = 0;
        end = fread(words, sizeof words[0], sizeof words / sizeof words[0], stdin);
    }
    return at < end ? words[at++] : -1;
}

double gavel_float(void) {
    long long word = gavel_word();
    double number;
    memcpy(&number, &word, sizeof number);
    return number;
}

char gavel_char(void) {
    long long word = gavel_word();
    if (word > 0xFF) gavel_refuse("a char cannot hold this case's character");
    return (char)word;
}

char* gavel_text(void) {
    long long size = gavel_word(), *words = gavel_array((size + 7) / 8, sizeof *words);
    for (long long i = 0; i * 8 < size; i++) words[i] = gavel_word();
    if (memchr(words, 0, size)) gavel_refuse("a C string cannot hold this case's character U+0000");
    return (char*)words;
}

static const void* follow(const void* node, long long offset) {
    const void* link;
    memcpy(&link, (const char*)node + offset, sizeof link);
    return link;
}

void* gavel_join(void** nodes, long long left, long long right) {
    void** child = nodes + 1;
    for (long long count = gavel_word(), i = 0; i < count; i++) {
        long long sides = gavel_word();
        if (sides & 1) memcpy((char*)nodes[i] + left, child++, sizeof *child);
        if (sides & 2) memcpy((char*)nodes[i] + right, child++, sizeof *child);
    }
    void* root = nodes[0];
    free(nodes);
    return root;
}

static void send(void) {
    fwrite(out, 1, out_size, results);
    out_size = 0;
}

static inline char* extend(size_t size) {
    if (out_size > 60000 && first_call) send();
    if (out_size + size > out_room) out = allocated(realloc(out, out_room = 2 * (out_size + size)));
    out_size += size;
    return out + out_size - size;
}

void gavel_put(char tag, long long word) {
    char* item = extend(1 + sizeof word);
    item[0] = tag;
    memcpy(item + 1, &word, sizeof word);
}

void gavel_put_integer(long long value) { gavel_put('i', value); }

void gavel_put_bool(_Bool value) { gavel_put('b', value); }

void gavel_put_float(double value) {
    long long word;
    memcpy(&word, &value, sizeof word);
    gavel_put('f', word);
}

void gavel_put_text(char tag, const char* text) {
    size_t size = text ? strlen(text) : 0;
    gavel_put(text ? tag : 'n', size);
    if (size) memcpy(extend(size), text, size);
}

static long long put_other(const char* what) {
    gavel_put_text('x', what);
    return 0;
}

long long gavel_put_array(const void* items, long long count) {
    if (count < 0) return put_other("an array with a negative size");
    if (count > 0 && !items) return put_other("NULL with a size above 0");
    gavel_put('l', count);
    return count;
}

long long gavel_put_rows(const void* rows, long long count, const void* sizes) {
    return count > 0 && !sizes ? put_other("an array without the sizes of its rows") : gavel_put_array(rows, count);
}

// A mark moves on after 1, 2, 4... steps, so a walk that goes round a cycle meets it.
static int moves_mark(long long step) { return (step & (step - 1)) == 0; }

long long gavel_put_linked(const void* head, long long next) {
    long long count = 0;
    for (const void *node = head, *mark = NULL; node; node = follow(node, next)) {
        if (node == mark) {
            gavel_put('c', 0);
            return 0;
        }
        if (moves_mark(++count)) mark = node;
    }
    return gavel_put_array(head, count);
}

struct visit {
    const void *node, *mark;
    long long depth;
};

struct gavel_walk {
    long long left, right;
    // The place that comes next, and the right children that wait.
    struct visit at, *open;
    size_t size, room;
};

struct gavel_walk* gavel_put_tree(const void* root, long long left, long long right) {
    struct gavel_walk* walk = gavel_new(sizeof *walk);
    *walk = (struct gavel_walk){.left = left, .right = right, .at = {root, NULL, 1}};
    gavel_put('t', 0);
    return walk;
}

static void* end_walk(struct gavel_walk* walk, char tag) {
    gavel_put(tag, 0);
    free(walk->open);
    free(walk);
    return NULL;
}

void* gavel_next_node(struct gavel_walk* walk) {
    struct visit* at = &walk->at;
    for (; !at->node; *at = walk->open[--walk->size]) {
        if (walk->size == 0) return end_walk(walk, 'n');
        gavel_put('n', 0);
    }
    const void* node = at->node;
    if (node == at->mark) return end_walk(walk, 'c');
    if (moves_mark(at->depth++)) at->mark = node;
    if (walk->size == walk->room) walk->open = allocated(realloc(walk->open, (walk->room += walk->room + 16) * sizeof *at));
    walk->open[walk->size++] = (struct visit){follow(node, walk->right), at->mark, at->depth};
    at->node = follow(node, walk->left);
    return (void*)node;
}

// After a crash the results so far tell in which call it was.
static void crash(int number) {
    send();
    signal(number, SIG_DFL);
    raise(number);
}

void gavel_refuse(const char* reason) {
    gavel_put_text('m', reason);
    send();
    exit(0);
}

void gavel_serve(void (*call)(long long)) {
    results = allocated(fdopen(3, "w"));
    setvbuf(results, NULL, _IONBF, 0);
    for (const int* number = (int[]){SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGBUS, 0}; *number; number++) signal(*number, crash);
    for (long long index; (index = gavel_word()) >= 0; first_call = 0) call(index);
    send();
}

// What the generated main calls. It includes no header, which would claim names in the
// contestant's source.
#pragma once

// Runs call with the index of each function that is asked for.
void gavel_serve(void (*call)(long long));
// Ends the run at a call that cannot be made. A missing function needs no reason.
_Noreturn void gavel_refuse(const char* reason);

// Returns zeroed room for one more than count, so that no array is NULL and any may end in 0.
void* gavel_array(long long count, long long size);
void* gavel_new(long long size);

long long gavel_word(void);
double gavel_float(void);
char gavel_char(void);
char* gavel_text(void);
// Joins a tree's nodes, which are in level order, frees that array and returns the root.
// Left and right are the offsets of those fields.
void* gavel_join(void** nodes, long long left, long long right);

void gavel_put(char tag, long long word);
void gavel_put_integer(long long value);
void gavel_put_float(double value);
void gavel_put_bool(_Bool value);
void gavel_put_text(char tag, const char* text);
#define gavel_put_number(x) \
    _Generic((x), float: gavel_put_float, double: gavel_put_float, long double: gavel_put_float, default: gavel_put_integer)(x)

// These start a list, and return how many of its items are to follow.
long long gavel_put_array(const void* items, long long count);
long long gavel_put_rows(const void* rows, long long count, const void* sizes);
long long gavel_put_linked(const void* head, long long next);

// A walk gives the nodes of a tree in preorder, and writes all of it but their values.
struct gavel_walk* gavel_put_tree(const void* root, long long left, long long right);
void* gavel_next_node(struct gavel_walk* walk);

#define gavel_offset(pointer, field) __builtin_offsetof(__typeof__(*(pointer)), field)

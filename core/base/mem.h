/* Allocation that cannot fail, and a growable array. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* `low` wins when the range is empty. */
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

/* Runs the hook, prints the message and aborts. For broken invariants, never for bad input. */
_Noreturn void die(const char *format, ...) PRINTF(1, 2);
/* The terminal registers its restore function here. */
void die_hook(void (*hook)(void));

void *xmalloc(size_t size) ALLOCATES;
void *xcalloc(size_t count, size_t size) ALLOCATES;
void *xrealloc(void *old, size_t size) ALLOCATES;
char *xstrdup(const char *text) ALLOCATES;
char *xstrndup(const char *text, size_t length) ALLOCATES;
char *xformat(const char *format, ...) PRINTF(1, 2) ALLOCATES;

/* Hands freed memory back to the system, where the C library can. */
void mem_trim(void);

/* Replaces the owned string in *slot with a copy of `text`, which may be NULL or *slot. */
void xreplace(char **slot, const char *text);

static inline void mem_release(void *slot)
{
    free(*(void **)slot);
}
#define AUTO_FREE __attribute__((cleanup(mem_release)))

/* A growable array; all zeros is empty. Growing invalidates pointers into it. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at; /* NOLINT(bugprone-macro-parentheses) */                                         \
        size_t count, room;                                                                        \
    }

void *vec_grow(void *items, size_t count, size_t *room, size_t size) ALLOCATES;

#define VEC_SIZE(v) sizeof(__typeof__(*(v).at))
#define VEC_PUSH(v, ...)                                                                           \
    ((v).at = vec_grow((v).at, (v).count, &(v).room, VEC_SIZE(v)),                                 \
     (v).at[(v).count] = (__VA_ARGS__), (void)(v).count++)
#define VEC_REMOVE(v, index)                                                                       \
    ((void)memmove((v).at + (index), (v).at + (index) + 1, ((v).count - (index)-1) * VEC_SIZE(v)), \
     (void)(v).count--)
/* Removes each element that equals `item`, if any does. */
#define VEC_DROP(v, item)                                                                          \
    do {                                                                                           \
        for (size_t place_ = (v).count; place_--;)                                                 \
            if ((v).at[place_] == (item))                                                          \
                VEC_REMOVE(v, place_);                                                             \
    } while (0)
#define VEC_SORT(v, compare) ((v).count ? qsort((v).at, (v).count, VEC_SIZE(v), compare) : (void)0)
#define VEC_LAST(v) ((v).at[(v).count - 1])
#define VEC_FREE(v) (free((v).at), (v).at = NULL, (void)((v).count = (v).room = 0))
/* Declares `item` as a pointer to each element in turn. */
#define VEC_EACH(item, v)                                                                          \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                                               \
    for (__typeof__(*(v).at) *item = (v).at; (item) && (item) < (v).at + (v).count; (item)++)
/* Passes each element to `release`, then frees the array. */
#define VEC_FREE_ALL(v, release)                                                                   \
    do {                                                                                           \
        VEC_EACH (each_, v)                                                                        \
            release(*each_);                                                                       \
        VEC_FREE(v);                                                                               \
    } while (0)

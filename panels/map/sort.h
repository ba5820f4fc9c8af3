/* Sorting for the layout, whose thousands of lists are short and nearly in order. */
#pragma once

#include <stdlib.h>

/* Moves each item back to its place. Past 128 items that could be slow, so qsort takes over. */
#define SORT_FEW(items, count, compare)                                                            \
    do {                                                                                           \
        if ((count) > 128)                                                                         \
            qsort(items, count, sizeof *(items), compare);                                         \
        for (size_t next_ = 1; (count) <= 128 && next_ < (count); next_++) {                       \
            __typeof__(*(items)) moving_ = (items)[next_];                                         \
            size_t at_ = next_;                                                                    \
            for (; at_ && compare(&(items)[at_ - 1], &moving_) > 0; at_--)                         \
                (items)[at_] = (items)[at_ - 1];                                                   \
            (items)[at_] = moving_;                                                                \
        }                                                                                          \
    } while (0)

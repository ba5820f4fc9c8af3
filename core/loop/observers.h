/* Those who want to hear of a change. All zeros is none, and none is ever removed. */
#pragma once

#include "core/base/mem.h"
#include "core/loop/loop.h"

struct observer {
    loop_fn *changed;
    void *context;
};

struct observers {
    struct observer *at;
    size_t count, room;
};

static inline void observers_add(struct observers *observers, loop_fn *changed, void *context)
{
    VEC_PUSH(*observers, (struct observer){changed, context});
}

static inline void observers_tell(const struct observers *observers)
{
    for (size_t i = 0; i < observers->count; i++)
        observers->at[i].changed(observers->at[i].context);
}

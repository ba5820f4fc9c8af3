/* A failure in words for the user. Messages start in lower case and have no full stop. */
#pragma once

#include "core/base/mem.h"

struct error {
    char text[1024];
};

void error_set(struct error *err, const char *format, ...) PRINTF(2, 3);
void error_prefix(struct error *err, const char *format, ...) PRINTF(2, 3);

static inline bool error_failed(void)
{
    return false;
}

/* Sets the message and yields false. `err` may be NULL. */
#define fail(err, ...) (error_set(err, __VA_ARGS__), error_failed())
/* Puts "context: " in front of the message and yields false. */
#define fail_in(err, ...) (error_prefix(err, __VA_ARGS__), error_failed())

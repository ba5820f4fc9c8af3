/* ${NAME} and ${NAME:-default} in text, which stand for variables of our own environment. */
#pragma once

#include "core/base/buf.h"
#include "core/base/error.h"

struct variable {
    size_t at, length; /* of the whole reference */
    char name[128];
    const char *fallback; /* into the text, and not terminated; NULL without one */
    size_t fallback_length;
};

/* Steps to the next reference. Start with all zeros. Any other dollar sign is plain text. */
bool variable_next(const char *text, struct variable *variable);
/* Appends the text with their values. Fails, naming it, on one that is unset with no default. */
bool variables_expand(const char *text, struct buf *out, struct error *err);

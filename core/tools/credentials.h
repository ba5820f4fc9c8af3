/*
 * Spotting a credential that is written out, where a ${VARIABLE} should name it. It goes by the
 * words of a name and the shapes of well-known keys, so it is a guard rail and not a guarantee.
 */
#pragma once

#include "core/base/mem.h"

/* Whether a variable, header, option or query parameter of this name holds a credential. */
bool credential_is_named(const char *name);

struct credential {
    size_t at, length; /* in the value: without a "Bearer ", and only the secret part of a URL */
};

/* `name` is what the value is called, or NULL. `found` may be NULL. */
bool credential_find(const char *name, const char *value, struct credential *found);

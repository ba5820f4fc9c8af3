/* The user's preferences, from config.yaml in the config folder. levi never writes it. */
#pragma once

#include "core/base/error.h"

/* All zeros is the defaults. */
struct settings {
    bool vi;
};

/* Without a file, and on failure, gives the defaults. The message has the path and the line. */
bool settings_read(struct settings *out, struct error *err);

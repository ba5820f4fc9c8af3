/* The files of seeds/ and themes/, turned into JSON and built into the binary. */
#pragma once

#include "core/base/json.h"

struct asset {
    const char *name; /* the path without .yaml, such as "themes/default" */
    const char *json;
    /*
     * All that a start needs of a file in seeds/tools, so that it parses none: its scope or "",
     * then its tools' names, then "". Each ends in a NUL.
     */
    const char *heads;
};

/* By name, and ended by an empty row. scripts/embed.c writes it, with "tools/NAME" for each tool.
 */
extern const struct asset assets[];
extern const size_t asset_count;

/* NULL for a name that is not built in. */
const struct asset *asset_find(const char *name);
/* Parsed on first use and kept. Aborts on a name that is not built in. */
const cJSON *asset_json(const char *name) ALLOCATES;

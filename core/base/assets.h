/* The files of seeds/ and themes/, turned into JSON and built into the binary. */
#pragma once

#include "core/base/json.h"

struct asset {
    const char *name; /* the path without .yaml, such as "themes/default" */
    const char *json;
};

/* Ended by an empty row. scripts/embed.c writes it, with a row "tools/NAME" for each tool. */
extern const struct asset assets[];

/* Parsed on first use and kept. Aborts on a name that is not built in. */
const cJSON *asset_json(const char *name) ALLOCATES;

/* The values in another program's MCP settings: its variables, and credentials written out. */
#pragma once

#include "core/formats/format.h"

struct mcp_keys {
    const char *path;    /* of the file, which some variables are relative to; may be "" */
    const char *service; /* starts the names of new variables */
    cJSON *notes;
    cJSON *taken; /* an object of new variables and their values, for all of a file's servers */
};

/* Rewrites ${env:X}, ${input:x}, ${workspaceFolder} and the like in every text of a tree. */
void mcp_keys_translate(const struct mcp_keys *keys, cJSON *tree);
/* Puts a ${VARIABLE} in the place of each credential. Notes name the place, never the value. */
void mcp_keys_hide(const struct mcp_keys *keys, cJSON *tree);

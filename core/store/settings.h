/* The user's preferences, from config.yaml in the config folder. levi never writes it. */
#pragma once

#include "core/store/config.h"

/* A choice that the file leaves to levi. */
enum { SETTING_AUTO = -1 };

struct settings {
    bool vi;
    int colour;         /* from 0: none, 16, 256, truecolour */
    int glyphs;         /* from 0: unicode, console, ascii */
    const cJSON *theme; /* its name, or NULL */
    /* Mappings, or NULL. Their entries are for the reader to check. */
    const cJSON *keys, *translate;
    struct config file;
};

/* A setting that is missing or wrong has its default. `problems` is as in struct config. */
struct settings settings_read(cJSON *problems);
void settings_free(struct settings *settings);
#define AUTO_SETTINGS __attribute__((cleanup(settings_free)))

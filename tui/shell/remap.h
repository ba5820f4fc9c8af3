/* Checks the user's `keys` and `translate`, and puts what is sound into the keymap. */
#pragma once

#include "core/store/settings.h"
#include "tui/shell/shell.h"

struct remap_app {
    /* Visits every command. Those of one group can be live together. */
    void (*each_command)(command_visit_fn *visit, void *context);
    const char *quit;    /* the id of the command that quits */
    const char *consent; /* the id of the one that typed-ahead text must never run */
    /* Optional. Whether the panel of `group` has the commands of `shared` too. */
    bool (*includes)(const char *group, const char *shared);
};

/* Call it once, before any key is named. Problems go where those of `settings` went. */
void remap_apply(const struct remap_app *app, const struct settings *settings);

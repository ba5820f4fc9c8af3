/* The user's config folder, for the tests of themes and keys. */
#pragma once

#include "tests/panels/desk.h"

/* `name` is relative to the config folder. */
static inline void config_write(struct sandbox *box, const char *name, const char *text)
{
    sandbox_write(box, "staged", text);
    expect_ok(sandbox_shell(
        box, sandbox_format(box, "mkdir -p \"$LEVI_HOME/themes\" && mv staged \"$LEVI_HOME/%s\"",
                            name)));
}

/* What `levi doctor` says, whatever it makes of the providers. */
#define doctor_says(box) levi(box, "doctor")->out

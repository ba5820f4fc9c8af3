/* The panels that open over the map. */
#pragma once

#include "tui/shell/panel.h"

enum map_float {
    FLOAT_RULE,
    FLOAT_OUTLINE,
    FLOAT_COMPILED,
    FLOAT_SURFACES,
    FLOAT_POLICY,
    FLOAT_WARNINGS,
    FLOAT_DETAILS,
    FLOAT_TOOLS,
    FLOAT_BLOCKS,
    FLOAT_COUNT
};

/* In the order above. A panel's name is the one that open_map_panel takes. */
extern const struct panel_ops *const map_floats[FLOAT_COUNT];
extern const struct panel_ops compiled_panel, warnings_panel;
/* For a panel whose cursor is the selection. */
extern const struct command floats_list_commands[];

/* Opens it with focus; or, if it has focus already, closes it. */
void floats_toggle(enum map_float which);

/* The files that the selected skill carries: a list, from which each is opened as a text. */
#pragma once

#include "core/base/json.h"
#include "tui/shell/panel.h"

extern const struct panel_ops bundle_panel;

/* Whether a field with this schema is such a list. */
bool bundle_suits(const cJSON *schema);

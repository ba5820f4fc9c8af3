/* Between form.c and form_view.c. Panels use forms through dial.h. */
#pragma once

#include "core/docs/path.h"
#include "panels/common/dial.h"

struct shape form_shape(const struct panel *panel);
/* The field under the cursor, which it brings back when the form has fewer fields than it had. */
const char *form_current(const struct panel *panel);
struct spot form_find(const struct panel *panel, const char *path);
/* The last part of a field's path. */
const char *form_label(const char *field);
/* A text that every document of the type has, such as a skill's body. */
bool form_is_main_text(const struct spot *place);
bool form_typing_yaml(struct panel *panel);

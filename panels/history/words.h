/* Differences word by word. Brackets mark them as well as colour: [-gone-] and {+new+}. */
#pragma once

#include "core/docs/changes.h"
#include "tui/canvas/styled.h"

/* A heading that says where, the words, and a blank line. */
void words_put_change(struct styled *out, const struct change_item *change, bool by_agent);

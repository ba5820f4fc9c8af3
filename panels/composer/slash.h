/* Completing `/TOOL` in the composer's input, from the tools that are live. */
#pragma once

#include "tui/widgets/editor.h"
#include "tui/widgets/list.h"

/* Whether the text is a call. A path, such as /etc/hosts, is a message. */
bool slash_is_call(const char *text);

/* How many tools could complete the input; 0 when it is not a bare `/name`. */
size_t slash_count(const struct editor *input);
/* Puts the tool under the cursor in the input, with its required arguments to fill in. */
void slash_complete(struct editor *input, const struct list *list);
/* Whether the input already names a tool in full. */
bool slash_is_whole(const struct editor *input);
void slash_draw(const struct editor *input, struct list *list, struct canvas canvas);

/* The messages that shell_toast puts in the footer. Inside the shell only. */
#pragma once

#include "tui/canvas/canvas.h"

/* Before a key is acted on. Typing spares news from elsewhere until there has been time to read it.
 */
void toasts_dismiss(bool typing);
/* Set while a key is acted on. */
void toasts_answer_a_key(bool now);

/* 0 when there are none. */
int toasts_height(int width);
void toasts_draw(struct canvas canvas);

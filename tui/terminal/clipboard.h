/* The clipboard of the machine that the user sits at, through SSH, tmux or GNU screen. */
#pragma once

#include <stdbool.h>

/* In base64 this stays under 100,000 bytes, past which some terminals drop it without a word. */
enum { CLIPBOARD_LIMIT = 72 << 10 };

/*
 * Never blocks. `done` is called once, perhaps before this returns. A terminal never confirms a
 * copy, so `sent` only means that the text left us. `what_is_known` is a borrowed sentence for the
 * user, without a full stop.
 */
void clipboard_copy(const char *text,
                    void (*done)(void *context, bool sent, const char *what_is_known),
                    void *context);

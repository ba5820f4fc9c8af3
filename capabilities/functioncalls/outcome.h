/* What a server or a program gave, as the answer to a call. Known keys never pass. */
#pragma once

#include "capabilities/call.h"

/* Ends the call with the text: as "json" if it is a whole mapping or list, or else as "text". */
void outcome_answer(struct call *call, struct buf *text, bool cut);

enum keep { KEEP_START, KEEP_END };

/* Shortens text to what is worth quoting. */
char *outcome_excerpt(struct buf *text, enum keep keep) ALLOCATES;

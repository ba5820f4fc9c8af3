/* What the interlock says of a hold. interlock.c takes the answer. */
#pragma once

#include "capabilities/call.h"
#include "tui/canvas/frame.h"

/* Appends who wants what, any warnings, and the arguments unless there is a diff. */
void interlock_describe(struct styled *out, const cJSON *shown);
/* Appends a frame's worth of a diff's lines, and gives the rest. */
const char *interlock_put_diff(struct styled *out, const char *diff);
/* `hold` is as from stored_read, and `call` is NULL for one of another process. */
void interlock_label(struct frame *frame, const cJSON *hold, const struct call *call);

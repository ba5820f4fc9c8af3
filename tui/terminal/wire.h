/*
 * The bytes on their way to the terminal. For terminal.c.
 *
 * Nothing but wire_settle blocks. Over SSH, heavy paint is followed by a status request, whose
 * answer is a receipt for it: see pace.h.
 */
#pragma once

#include "core/base/buf.h"

void wire_open(void);

/* Whether to draw a frame now. If not, the loop is woken when that may have changed. */
bool wire_ready(bool for_key);
void wire_frame(const struct buf *frame);
/* False when the terminal is gone. */
bool wire_send(const char *bytes, size_t length);

/* Takes all input, before it is decoded, to find the answers in it. */
void wire_hear(const char *bytes, size_t length);
bool wire_awaits_answer(void);

/*
 * Writes what is left and then `last`, and reads the answers that are still to come, which the
 * next program would take for typing. Safe in a signal handler. Call wire_rest after it.
 */
void wire_settle(const struct buf *last);
void wire_rest(void);

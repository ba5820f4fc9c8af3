/* Standard output and error. On a terminal, no text can act as a control sequence. */
#pragma once

#include "cli/command.h"

/* Results. The process ends quietly once nobody is reading them. */
void output_bytes(const char *text, size_t length);
void output_text(const char *text);
void output_format(const char *format, ...) PRINTF(1, 2);
/* Bytes with control sequences of our own making, for a terminal. */
void output_styled(const struct buf *bytes);
void output_json(const cJSON *json);
/* False after a write has failed, for any reason. */
bool output_open(void);
/* Why it failed, unless that was only the reader leaving; otherwise NULL. */
const char *output_problem(void);

/* A line on standard error. */
void output_note(const char *format, ...) PRINTF(1, 2);
/* Text on standard error, as it is. A note after it starts on a new line. */
void output_aside(const char *text);
/* A note after "levi: ". Yields `status`. */
enum status output_error(enum status status, const char *format, ...) PRINTF(2, 3);
/* A loop_fn: notes what db_trouble has to tell, if anything. */
void output_store_trouble(void *unused);

/* Whether there is a person at a terminal to ask. */
bool output_can_ask(void);
/* Asks, ignoring what was typed ahead. Anything but yes or no is kept in `reason` as a no. */
bool output_ask(const char *question, struct buf *reason);

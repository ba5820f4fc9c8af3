/*
 * `@path` in the input. Only a path that the operator typed or completed attaches: one that came
 * in a paste, or from an agent, stays text, so that neither can send a file unnoticed.
 */
#pragma once

#include "core/chat/message.h"
#include "tui/widgets/editor.h"

/* Where the `@word` that the cursor is in starts, or -1. */
ssize_t mention_at_cursor(const struct editor *input);
/* Notes that word as typed. */
void mention_note(const struct editor *input);
/* The path that an `@word` of `length` bytes spells, without its escapes. */
char *mention_path(const char *word, size_t length) ALLOCATES;

/* Appends the names of the files that the text would attach. */
void mentions_list(const char *text, struct buf *out);
/* The message, with its files. `earlier`, if it is being edited, supplies those that it had. */
struct message *mentions_compose(const char *text, const struct message *earlier,
                                 struct error *err);

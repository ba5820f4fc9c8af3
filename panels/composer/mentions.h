/*
 * `@path` in the input. Only an `@` that the operator typed or completed attaches: one that came in
 * a paste, from the history or from an agent stays text, so that none can send a file unnoticed.
 */
#pragma once

#include "core/chat/message.h"
#include "tui/widgets/editor.h"

/* Where the `@word` that the cursor is in starts, or -1. */
ssize_t mention_at_cursor(const struct editor *input);
/* Makes the `@` at this byte one that attaches. */
void mention_note(const struct editor *input, size_t at);
/* After every change to the input, so that each noted `@` is followed as it moves. */
void mentions_follow(const struct editor *input);
void mentions_forget(void);
/* Notes the mentions of a message's files, now that its text starts the input. */
void mentions_restore(const struct editor *input, const struct message *message);

/* The path that an `@word` of `length` bytes spells, without its escapes. */
char *mention_path(const char *word, size_t length) ALLOCATES;
/* Where that path leads: from the project's folder in a coding chat, or else from our own. */
char *mention_locate(const char *path) ALLOCATES;
void mention_put_path(struct buf *out, const char *path);
/* A message as it would be typed: its text, with a mention of each of its files. */
char *mentions_spell(const struct message *message) ALLOCATES;

/* These take the input's text. `earlier`, if it is being edited, supplies the files it had. */

/* Appends the names of the files that it would attach. */
void mentions_list(const char *text, const struct message *earlier, struct buf *out);
/* A file that it mentions and would not attach, or NULL. The caller frees it. */
char *mentions_inert(const char *text);
/* Large files are left unread, as by attach_soon. */
struct message *mentions_compose(const char *text, const struct message *earlier,
                                 struct error *err);

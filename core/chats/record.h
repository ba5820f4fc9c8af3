/* What the formats share in turning a record into messages. Each accepts NULL text. */
#pragma once

#include "core/chats/chatlog.h"

/* Whether the word is in a list that has a space at each side of every word. */
bool record_among(const char *word, const char *list);

void record_title(struct chatlog_pass *pass, enum chatlog_title from, const char *title);
void record_folder(struct chatlog_pass *pass, const char *folder);

/* The user's words are told apart from the blocks that a program puts before or after them. */
void record_text(struct chatlog_pass *pass, enum said_kind kind, const char *text);
/*
 * A string, or blocks with `text`. An image or a document is only named. False if there was a block
 * of another kind.
 */
bool record_content(struct chatlog_pass *pass, enum said_kind kind, const cJSON *content);
/* `arguments` is any JSON, or a string that may hold some. */
void record_call(struct chatlog_pass *pass, const char *tool, const cJSON *arguments);

/* NULL when it is not JSON, or its tree would take many times the room of its text. */
cJSON *record_parse(const char *bytes, size_t length);

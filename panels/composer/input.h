/* The composer's input. It outlives the panel and, through the journal, the process. */
#pragma once

#include "core/chat/conversation.h"
#include "tui/widgets/editor.h"

struct editor *input_editor(void);
const char *input_text(void);
bool input_is_empty(void);

/* Takes up what an ended HUD left unsent. */
void input_recover(void);
/* After any change to what is unsent, here or in a chat's queue. */
void input_changed(void);

/* Each of these can be undone in the editor. */
void input_append(const char *text);
/* Puts a message in front of what is there, with its files to be attached again. */
void input_give_back(const struct message *message);
/* Takes out again what input_give_back put in. False if it is no longer there as it was. */
bool input_retract(const struct message *message);
void input_clear(void);

/* Adds the text to the history. With a conversation's id, it is deleted along with that. */
void input_remember(const char *text, const struct conversation *conversation);
/* After conversations were deleted. */
void input_forget(void);

/* Try: the last message again, to the draft on stage, as shipped and without history. */
#pragma once

#include "core/chat/conversation.h"
#include "tui/shell/panel.h"

/* The persona on stage. For a map or the like: whoever is talking, if that uses it, else its first
 * user. */
struct doc *try_persona(void);
/* The last message said to a persona, or NULL. The caller owns it. */
struct message *try_message(struct doc *persona);

void try_again(struct panel *panel, int unused);
bool try_is_showing(struct panel *panel);
/* Back to the conversation, and the panel, that the operator was in. */
void try_leave(struct panel *panel, int unused);

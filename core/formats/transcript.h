/* A conversation for people, or for programs. */
#pragma once

#include "core/chat/conversation.h"

/*
 * Appends the current branch as Markdown; or every branch as JSON:
 * {id, title, persona, head, messages: [{id, parent, time, role, parts, ...}]}.
 */
void transcript_write(struct buf *out, struct conversation *conversation, bool as_json);

/* The wording of a transcript: everything in it but the messages' own text. */
#pragma once

#include "panels/composer/chat.h"
#include "tui/canvas/styled.h"

/* The columns left of the text, which hold the speaker's name. */
enum { MARGIN = 8 };

void lines_put(struct styled *out, enum style style, const char *text);
/* False for a reply that only calls tools: those show with their answers. */
bool lines_speaks(const struct message *message);

/* Above a message: its branches, or what a cut left out. */
void lines_put_opening(struct styled *out, struct chat *chat, size_t position);
/* Under a reply: why it is incomplete, who made it, and what it cost. */
void lines_put_closing(struct styled *out, struct chat *chat, size_t position, bool blank);
/* The line that stands for reasoning or an attachment. */
void lines_put_folded(struct styled *out, const struct part *part, bool unfolded, bool growing);
/* The calls that the tool message at `position` answers. */
void lines_put_calls(struct styled *out, struct chat *chat, size_t position, bool unfolded);
void lines_put_aside(struct styled *out, const struct chat_aside *aside);
void lines_put_welcome(struct styled *out, const struct chat *chat);
/* Such as "2.1k in · 84 out · $0.0042". A cost that is wholly unknown is left out. */
void lines_put_usage(struct styled *out, struct usage usage);

/* The composer: the current chat above, and the input below. */
#pragma once

#include "panels/composer/completion.h"
#include "panels/composer/transcript.h"
#include "tui/shell/panel.h"

extern const struct panel_ops composer_panel;

/* Lasts until the chat on show gains a message, changes branch or gives way to another. */
struct moment {
    unsigned long epoch;
    size_t length;
};

/* The panel's state, which browse.c shares. */
struct composer {
    struct transcript transcript;
    struct completion completion;
    bool pasted; /* the change that is under way is a paste with an @ or a line end */
    struct timer countdown;

    /* While the operator moves among the messages, in place of typing. */
    const struct conversation *browsed;
    size_t selected;
    char *copied; /* the last text copied, which can be saved instead */
    size_t fork;  /* the position last flipped at */
    struct moment copied_at, flipped_at;
};

/* Turns to a persona, and puts the cursor in the input. */
void composer_talk_to(struct doc *persona);
/* Opens the composer on the current chat, at a byte of a message's text. */
void composer_show(size_t position, size_t offset);
/* Whether the operator is in the middle of nothing there. */
bool composer_is_idle(void);

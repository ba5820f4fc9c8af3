/* One message of a local chat, laid out in rows. */
#pragma once

#include "core/chats/loaded.h"
#include "tui/markdown/markdown.h"
#include "tui/widgets/pager.h"

/* All zeros is empty. */
struct passage {
    const struct loaded_message *message;
    int width;
    bool unfolded;
    size_t rows;
    size_t lead; /* rows before the text */
    struct markdown *markdown;
    struct pager plain;
};

/* Lays it out again if anything differs. Only speech is shown in full while folded. */
void passage_update(struct passage *passage, const struct loaded_message *message, int width,
                    bool unfolded);
void passage_free(struct passage *passage);

size_t passage_hit_row(const struct passage *passage);
/* Fills the canvas from row `first` on, and marks the words that were searched for. */
void passage_draw(struct passage *passage, const struct loaded *chat, struct canvas canvas,
                  size_t first);

/* One message of a chat, with the asides before it, laid out in rows. */
#pragma once

#include "panels/composer/chat.h"
#include "tui/markdown/markdown.h"
#include "tui/widgets/pager.h"

/* Styled lines, or else Markdown. */
struct piece {
    struct pager plain;
    struct markdown *markdown;
    size_t fed; /* bytes that the Markdown has been given */
    bool is_text;
    size_t offset; /* of that text, in the whole of the message's */
    bool muted;
    size_t rows;
};

/* All zeros is empty. The block at the conversation's length has only what follows the head. */
struct block {
    size_t position;
    VEC(struct piece) pieces;
    size_t rows;
    size_t lead;        /* rows before the message itself */
    size_t speaker_row; /* where the speaker's name goes; SIZE_MAX for nowhere */
    struct styled speaker;
    bool unfolded;

    unsigned long epoch, version;
    int width;
    bool live;   /* it may still change */
    bool behind; /* a long text is still being laid out, a slice for each `version` */
};

/* Lays it out again if it must. A streaming reply costs what was added. */
void block_update(struct block *block, struct chat *chat, size_t position, int width,
                  bool unfolded);
void block_free(struct block *block);
/* Fills the canvas from row `first` on. */
void block_draw(struct block *block, struct canvas canvas, size_t first);

/* A place that outlasts a change of width. */
struct block_spot {
    size_t piece, offset;
};
struct block_spot block_spot(const struct block *block, size_t row);
size_t block_row(const struct block *block, struct block_spot spot);
/* The spot of a byte of the message's text. */
struct block_spot block_spot_in_text(const struct block *block, size_t offset);

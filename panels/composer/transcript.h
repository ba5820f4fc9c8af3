/* A chat on screen. Only what is in view is read and laid out, however long the chat is. */
#pragma once

#include "panels/composer/block.h"

/* More than the messages that fit on any screen. */
enum { TRANSCRIPT_BLOCKS = 512 };

/* All zeros is ready. */
struct transcript {
    const struct conversation *shown;
    struct block *blocks; /* by position, modulo their number */
    VEC(size_t) unfolded; /* positions */
    int width, height;

    bool away;                  /* from the end, so that new text does not move the view */
    size_t top, top_row;        /* a position, and a row of its block */
    struct block_spot top_spot; /* the same row, for when the width changes */
    bool seeking;               /* `top_spot` is a byte of the message's text, still to be found */
    bool adrift;                /* `top_row` is still to be found from `top_spot` */
    struct timer slicing;       /* while a block in use is behind */
};

void transcript_free(struct transcript *transcript);

/* `selected` is a position to mark and keep in view, or SIZE_MAX. */
void transcript_draw(struct transcript *transcript, struct chat *chat, struct canvas canvas,
                     size_t selected);
/* By pages; back when negative. */
void transcript_scroll(struct transcript *transcript, struct chat *chat, int pages);
void transcript_follow(struct transcript *transcript);
/* Brings a message into view, if none of it is. */
void transcript_reveal(struct transcript *transcript, struct chat *chat, size_t position);
/* Puts a byte of a message's text at the top, unfolding the message. */
void transcript_seek(struct transcript *transcript, struct chat *chat, size_t position,
                     size_t offset);

void transcript_toggle_fold(struct transcript *transcript, size_t position);
/* Whether the message has any rows of its own. */
bool transcript_shows(struct transcript *transcript, struct chat *chat, size_t position);

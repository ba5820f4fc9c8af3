/* Turns the terminal's bytes into keys and pastes, however they are split across reads. */
#pragma once

#include "tui/input/key.h"

enum { PASTE_LIMIT = 8 << 20, LONGEST_SEQUENCE = 64 };

/* What a terminal says to a status request. It is no key, and no part of a paste. */
#define STATUS_ANSWER "\033[0n"

/* Set the callbacks and zero the rest. */
struct decoder {
    void (*key)(void *context, int key);
    /* Valid UTF-8 with LF line ends, borrowed. NULL for a paste of more than PASTE_LIMIT bytes. */
    void (*paste)(void *context, const char *text);
    void *context;

    unsigned char pending[LONGEST_SEQUENCE];
    size_t pending_length;
    bool overlong, pasting, too_large, extended;
    size_t marker_matched;
    struct buf pasted;
};

/* Sequences that name no key are dropped. */
void decoder_feed(struct decoder *decoder, const char *bytes, size_t length);
/* How many milliseconds of silence call for decoder_expire, or -1 when nothing is unfinished. */
int decoder_patience(const struct decoder *decoder);
/* Settles what is unfinished: a lone ESC is the Esc key, and a paste without its end arrives. */
void decoder_expire(struct decoder *decoder);
/*
 * In place of decoder_expire, when an answer is due: a lone ESC gets longer to turn out to be its
 * start, though it can no longer mean Alt. False if there is none, or it has had that time.
 */
bool decoder_extend(struct decoder *decoder);
/* Forgets an unfinished key. */
void decoder_drop(struct decoder *decoder);
void decoder_free(struct decoder *decoder);

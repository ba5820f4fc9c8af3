/* A command's output, on its way to the screen, the run's record and the model. All are bounded. */
#pragma once

#include "capabilities/call.h"

/* Start with {.call = call}. */
struct shell_output {
    struct call *call;
    struct buf undecoded; /* the start of a character */
    struct buf withheld;  /* what may be the start of a key */
    struct buf head, tail;
    size_t total, recorded; /* bytes of text so far, and how many of them events have dealt with */
    size_t spent;           /* on events */
    struct timer timer;
};

void shell_output_add(struct shell_output *output, const char *bytes, size_t length);
/* Records what is left, and gives the head and the tail for the model. */
char *shell_output_end(struct shell_output *output) ALLOCATES;
void shell_output_free(struct shell_output *output);

/* Where vi's motions and text objects lead. For vi.c. */
#pragma once

#include "tui/widgets/editor_internal.h"

/* Such as 2 d f x. Without a verb it is a motion; a verb that needs none has no motion. */
struct vi_command {
    size_t count; /* 0 when none was typed */
    int verb, motion, argument;
    bool again; /* a find that ; or , repeats */
};

struct vi_span {
    size_t from, to;
    enum { VI_EXCLUSIVE, VI_INCLUSIVE, VI_LINES } kind;
};

/* False when the motion is unknown, or has nowhere to go. */
bool vi_follow(const struct editor *editor, const struct vi_command *command, struct vi_span *out);
/* The first character of the line that is not blank, or its end. */
size_t vi_indent(const struct editor *editor, size_t at);

/* A conversation on standard output as it grows: Markdown on a terminal, else plain, or events. */
#pragma once

#include "core/chat/conversation.h"

struct printer {
    struct conversation *conversation;
    bool as_json;
    int width; /* of the terminal; 0 for a pipe */

    size_t message, part, byte; /* how far it has got */
    struct markdown *markdown;
    size_t row;
    bool line_open;
};

/* Prints what comes after the conversation's present end. */
struct printer printer_start(struct conversation *conversation, bool as_json);
/* With `ended`, nothing more will come, and the printer holds nothing afterwards. */
void printer_update(struct printer *printer, bool ended);
/* Takes the event, and prints it as one line. */
void printer_event(const char *type, cJSON *event);

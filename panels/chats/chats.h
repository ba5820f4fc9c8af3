/* The Local chats tab: a list with search, and a reader that covers it. */
#pragma once

#include "core/chats/chatlog.h"
#include "tui/shell/panel.h"

extern const struct panel_ops chats_panel, chats_reader_panel;

/* The reader's argument. It opens at the first message that has the query's words. */
struct chats_choice {
    const struct chatlog *log;
    const char *query;
};

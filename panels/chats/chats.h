/* The Local chats tab: a list with search, and a reader that covers it. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops chats_panel, chats_reader_panel;

#include "panels/chats/chats.h"

static const struct command commands[] = {{0}};

static void draw(struct panel *panel, struct canvas canvas)
{
}

const struct panel_ops chats_panel = {
    .name = "chats", .title = "Local chats", .commands = commands, .draw = draw};
const struct panel_ops chats_reader_panel = {
    .name = "chats-reader", .title = "A local chat", .commands = commands, .draw = draw};

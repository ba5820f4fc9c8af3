/* The keys of the focused panel, of the stage, those that work everywhere, then the other panels'.
 */
#include "tui/shell/commands.h"
#include "tui/widgets/pager.h"

enum { TITLE_COLUMN = 22 };

struct help {
    struct pager pager;
    const char *group; /* the heading last written */
};

static void add_command(void *context, const char *group, const struct command *command)
{
    struct help *help = context;
    struct styled *out = &help->pager.content;
    if (!text_same(group, help->group))
        styled_format(out, STYLE_HEADING, "\n%s\n", group);
    help->group = group;

    AUTO_BUF struct buf keys = {0};
    struct keys shown = command_shown_keys(command);
    for (const int *key = shown.at; *key; key++) {
        buf_put(&keys, "  ");
        key_label(&keys, *key);
    }
    if (keys.length)
        styled_format(out, STYLE_STRONG, "%s  ", keys.data);
    else
        styled_put(out, STYLE_MUTED,
                   command->run && !command->unlisted ? "  in the palette" : "  no key");
    styled_pad(out, TITLE_COLUMN);
    styled_hang(out);
    styled_format(out, STYLE_TEXT, "%s\n", command->title);
}

static void add_panel(struct help *help, struct panel *panel)
{
    EACH_COMMAND (command, panel->ops->commands)
        if (command_exists(command, panel))
            add_command(help, panel_title(panel), command);
}

static void help_fill(struct panel *panel, const void *argument)
{
    struct help *help = panel->state;
    styled_put(&help->pager.content, STYLE_MUTED,
               keys_in("{shell.palette} finds any command by name.\n"));
    struct panel *asker = shell_focused_before();
    add_panel(help, asker);
    EACH_SLOT (slot)
        if (&slot->panel != asker && panel_is(&slot->panel, STAGES))
            add_panel(help, &slot->panel);
    shell_each_command(stack_app(), add_command, help);
    EACH_SLOT (slot)
        if (&slot->panel != asker && &slot->panel != panel && !panel_is(&slot->panel, STAGES))
            add_panel(help, &slot->panel);
}

static struct pager *pager_of(struct panel *panel)
{
    return &((struct help *)panel->state)->pager;
}

static void help_free(struct panel *panel)
{
    pager_free(pager_of(panel));
}

static int help_height(struct panel *panel, int width)
{
    return pager_height(pager_of(panel), width);
}

static void help_draw(struct panel *panel, struct canvas canvas)
{
    styled_put(&panel->frame.status, STYLE_MUTED, "^ is Ctrl");
    panel->frame.scroll = pager_draw(pager_of(panel), canvas);
}

static bool help_key(struct panel *panel, int key)
{
    return pager_key(pager_of(panel), key);
}

static void help_page(struct panel *panel, int value)
{
    help_key(panel, KEY_PAGE_DOWN);
}

static void help_close(struct panel *panel, int value)
{
    shell_close(panel);
}

const struct command help_commands[] = {
    {"help.scroll", "down up", "Scroll", .hint = "scroll", .label = "↑↓"},
    {"help.page", "space", "Down a page", help_page},
    {"help.close", "f1 ? q", "Close help", help_close},
    {0},
};

static const struct panel_ops help_panel = {
    .name = "help",
    .title = "Help",
    .placement = PLACE_MODAL,
    .state_size = sizeof(struct help),
    .commands = help_commands,
    .width = 72,
    .height_for = help_height,
    .open = help_fill,
    .close = help_free,
    .draw = help_draw,
    .key = help_key,
};

void help_open(struct panel *panel, int value)
{
    shell_open(&help_panel, NULL, true);
}

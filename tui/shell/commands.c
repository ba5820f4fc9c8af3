#include "tui/shell/commands.h"

#include "tui/shell/dialog.h"
#include "tui/shell/typing.h"
#include "tui/terminal/terminal.h"

static VEC(struct command) globals;

static void cycle_focus(struct panel *panel, int step)
{
    stack_cycle(step);
}

static bool has_company(struct panel *panel)
{
    return stack_first() && stack_first()->next;
}

static bool in_modal(struct panel *panel)
{
    return panel_is(shell_focused(), MODALS);
}

static void go_back(struct panel *panel, int value)
{
    struct panel *focused = shell_focused();
    struct slot *cover = stack_top(COVERS);
    if (panel_is(focused, FLOATS | MODALS))
        shell_close(focused);
    else if (panel_is(focused, ALERTS))
        shell_focus(shell_focused_before());
    else if (panel_is(focused, DOCKS))
        shell_focus((struct panel *)(cover ? cover : stack_recent(STAGES | FLOATS)));
    else
        shell_close((struct panel *)stack_top(FLOATS & ~COVERS));
}

static const char *back_hint(struct panel *panel)
{
    if (panel_is(shell_focused(), ALERTS))
        return "later";
    return panel_is(shell_focused(), FLOATS | MODALS) ? "close" : NULL;
}

static void suspend(struct panel *panel, int value)
{
    terminal_suspend();
}

static void repaint(struct panel *panel, int value)
{
    terminal_repair();
}

static void show_tab(struct panel *panel, int tab)
{
    shell_show_tab((size_t)tab, true);
}

static void turn_tab(struct panel *panel, int step)
{
    size_t count = stack_tab_count();
    shell_show_tab((shell_tab() + (step < 0 ? count - 1 : 1)) % count, true);
}

static const char *tabs_hint(struct panel *panel)
{
    return panel_editor(shell_focused()) ? NULL : "tabs";
}

static const struct command tab_turns[] = {
    {"tab.next", "alt+pagedown ]", "Next tab", turn_tab, .value = 1, .label = "[]",
     .hint_now = tabs_hint},
    {"tab.previous", "alt+pageup [", "Previous tab", turn_tab, .value = -1},
    {0},
};

static const struct command shell_commands[] = {
    {"shell.back", "esc", "Close or go back", go_back, .hint_now = back_hint, .unlisted = true,
     .anywhere = true},
    {"shell.dismiss", "ctrl+c", "Close a dialog", go_back, .when = in_modal, .unlisted = true,
     .anywhere = true},
    {"shell.unfold", "alt+o", "Unfold pasted text", typing_unfold, "unfold",
     .when = typing_has_folds, .anywhere = true},
    {"shell.palette", "ctrl+p", "Find a command", palette_open, "commands", .unlisted = true},
    {"shell.next", "tab", "Focus the next panel", cycle_focus, "focus", 1, .when = has_company},
    {"shell.previous", "shift+tab", "Focus the previous panel", cycle_focus, .value = -1,
     .when = has_company},
    {"shell.outside", "ctrl+x", "Edit this text in $EDITOR", typing_edit_outside,
     .hint_now = typing_outside_hint, .when = typing_can_go_outside, .anywhere = true},
    {"shell.vi", NULL, "Switch vi mode on or off", typing_switch_vi},
    {"shell.help", "f1 ?", "Help", help_open, .anywhere = true},
    {"shell.repaint", "ctrl+l", "Repaint the screen", repaint, .anywhere = true},
    {"shell.suspend", "ctrl+z", "Suspend to the shell", suspend, .anywhere = true},
    {0},
};

const struct command list_moves[] = {
    {"list.down", "j down", "Down a row", .value = KEY_DOWN},
    {"list.up", "k up", "Up a row", .value = KEY_UP},
    {"list.page-down", "pagedown", "Down a page", .value = KEY_PAGE_DOWN},
    {"list.page-up", "pageup", "Up a page", .value = KEY_PAGE_UP},
    {"list.first", "g home", "First row", .value = KEY_HOME},
    {"list.last", "G end", "Last row", .value = KEY_END},
    {0},
};

void shell_each_command(const struct shell_app *app, command_visit_fn *visit, void *context)
{
    static const char *const tab_keys[] = {"alt+1 1", "alt+2 2", "alt+3 3", "alt+4 4", "alt+5 5",
                                           "alt+6 6", "alt+7 7", "alt+8 8", "alt+9 9", "alt+0 0"};
    EACH_COMMAND (command, app->commands)
        visit(context, GROUP_GLOBAL, command);
    EACH_COMMAND (command, shell_commands)
        visit(context, GROUP_GLOBAL, command);
    for (size_t i = 0; app->tabs[i].id; i++) {
        const char *keys = i < COUNT(tab_keys) ? tab_keys[i] : NULL;
        visit(context, GROUP_TABS,
              &(struct command){app->tabs[i].id, keys, app->tabs[i].title, show_tab,
                                .value = (int)i});
    }
    EACH_COMMAND (command, tab_turns)
        visit(context, GROUP_TABS, command);
    EACH_COMMAND (command, list_moves)
        visit(context, GROUP_LISTS, command);
    struct command typing = {0};
    for (size_t i = 0; editor_binding(i, &typing.id, &typing.keys, &typing.title); i++)
        visit(context, GROUP_TEXT, &typing);
}

static const struct {
    const char *group;
    const struct command *commands;
} dialogs[] = {
    {"Pickers", picker_commands},
    {"Questions", choice_commands},
    {"Prompts", prompt_commands},
    {"Help", help_commands},
};

void dialog_each_command(command_visit_fn *visit, void *context)
{
    for (size_t i = 0; i < COUNT(dialogs); i++)
        EACH_COMMAND (command, dialogs[i].commands)
            visit(context, dialogs[i].group, command);
}

bool commands_is_dialog(const char *group)
{
    for (size_t i = 0; i < COUNT(dialogs); i++)
        if (text_same(group, dialogs[i].group))
            return true;
    return false;
}

bool command_describes(const struct command *command, const char *group)
{
    return !command->run && !text_same(group, GROUP_TEXT) && !text_same(group, GROUP_LISTS);
}

struct keys command_shown_keys(const struct command *command)
{
    return keymap_shown(command_keys(command));
}

static void add_global(void *context, const char *group, const struct command *command)
{
    if (command->run)
        VEC_PUSH(globals, *command);
}

const struct command *commands_global(void)
{
    if (!globals.count) {
        shell_each_command(stack_app(), add_global, NULL);
        VEC_PUSH(globals, (struct command){0});
    }
    return globals.at;
}

void commands_free(void)
{
    VEC_FREE(globals);
}

bool command_exists(const struct command *command, struct panel *owner)
{
    return !command->when || command->when(owner);
}

const char *command_refusal(const struct command *command, struct panel *owner)
{
    return command->why_not ? command->why_not(owner) : NULL;
}

void command_run(const struct command *command, struct panel *owner)
{
    const char *refusal = command_refusal(command, owner);
    if (refusal)
        shell_toast(TOAST_INFO, "%s", refusal);
    else
        command->run(owner, command->value);
}

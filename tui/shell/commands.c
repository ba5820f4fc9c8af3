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

/* What list_key and pager_key take. The value is the key that a panel is given. */
static const struct command list_moves[] = {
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

static bool would_type(struct panel *panel, int key)
{
    return key_printable(key) && panel_editor(panel);
}

static const struct command *panel_command(struct panel *panel, int key)
{
    if (!panel || would_type(panel, key))
        return NULL;
    EACH_COMMAND (command, panel->ops->commands)
        if (keys_have(command_keys(command), key) && command_exists(command, panel))
            return command;
    return NULL;
}

static const struct command *global_command(int key)
{
    if (would_type(shell_focused(), key))
        return NULL;
    bool modal = in_modal(NULL);
    EACH_COMMAND (command, commands_global())
        if ((command->anywhere || !modal) && keys_have(command_keys(command), key) &&
            command_exists(command, NULL))
            return command;
    return NULL;
}

static bool is_guarded(struct panel *panel)
{
    return panel && (panel->guarded || panel_is(panel, ALERTS)) && !panel_editor(panel);
}

static bool is_typed_in_text(int key)
{
    return key_printable(key) || key == KEY_ENTER || key == KEY_TAB || key == KEY_BACKSPACE ||
           key == (KEY_CTRL | 'j');
}

/* Text stays text in an editor, and a question's guard against typing sees what was typed. */
static int translated(int key)
{
    int meant = keymap_translated(key);
    if (meant == key || would_type(shell_focused(), key))
        return key;
    bool risky = is_typed_in_text(key) || key_printable(meant);
    return risky && is_guarded(shell_focused()) ? key : meant;
}

int command_live_key(const struct command *command)
{
    for (const int *key = command_keys(command)->at; *key; key++) {
        int pressed = translated(*key) == *key ? *key : keymap_pressed(*key);
        if (!pressed || translated(pressed) != *key)
            continue;
        const struct command *nearer = panel_command(shell_focused(), *key);
        if ((nearer ? nearer : global_command(*key)) == command)
            return pressed;
    }
    return 0;
}

static bool offer_to_editor(struct panel *panel, bool (*take)(struct editor *, int), int key)
{
    struct editor *editor = panel_editor(panel);
    if (!editor)
        return false;
    unsigned long before = editor->changes;
    bool taken = take(editor, key);
    panel_report_edit(panel, editor, before);
    return taken || panel_closed(panel);
}

static bool offer_to_callback(struct panel *panel, int key)
{
    bool (*take)(struct panel *, int) = panel->ops->key;
    if (key_printable(key) && is_guarded(panel))
        return take(panel, key);
    bool withdrawn = false;
    EACH_COMMAND (command, list_moves) {
        const struct keys *keys = command_keys(command);
        if (!keys->remapped)
            continue;
        if (keys_have(keys, key) && (take(panel, command->value) || panel_closed(panel)))
            return true;
        withdrawn |= keys_have(keymap_defaults(command->keys), key);
    }
    return !withdrawn && take(panel, key);
}

bool shell_pass_key(struct panel *panel, int key)
{
    if (!panel || panel_closed(panel))
        return false;
    shell_redraw_soon();
    if (offer_to_editor(panel, editor_key_first, key))
        return true;
    const struct command *command = panel_command(panel, key);
    if (command && command->run) {
        panel->key = key;
        command_run(command, panel);
        return true;
    }
    return offer_to_editor(panel, editor_key, key) ||
           (panel->ops->key && offer_to_callback(panel, key));
}

/* Over a slow link, Esc and the key after it arrive together, which is how Alt is spelt. */
static bool split_escape(int key, bool only_while_inserting)
{
    struct editor *editor = panel_editor(shell_focused());
    if (!editor || !editor_uses_vi() || !(key & KEY_ALT) || !key_printable(key & ~KEY_ALT) ||
        (only_while_inserting && editor_vi_pending(editor)))
        return false;
    offer_to_editor(shell_focused(), editor_key_first, KEY_ESC);
    shell_pass_key(shell_focused(), key & ~KEY_ALT);
    return true;
}

/* False when nothing took it. */
static bool dispatch(int key)
{
    if (shell_pass_key(shell_focused(), key))
        return true;
    const struct command *command = global_command(key);
    if (command)
        command_run(command, NULL);
    return command;
}

static bool table_has(const struct command *table, int key)
{
    EACH_COMMAND (command, table)
        if (keys_have(command_keys(command), key))
            return true;
    return false;
}

static bool has_text(struct panel *panel)
{
    const struct editor *editor = panel_editor(panel);
    return editor && *editor_text(editor);
}

/* Whether a key that was never pressed could answer a question here, or drop what was typed. */
static bool is_delicate(struct panel *panel)
{
    const struct command *back = panel_command(panel, KEY_ESC);
    if (!panel || (back && back->discards && back->discards(panel)))
        return true;
    if (!panel_is(panel, MODALS))
        return panel->guarded || panel_is(panel, ALERTS);
    return has_text(panel) ||
           (panel->ops->commands != picker_commands && panel->ops->commands != help_commands);
}

/* As split_escape, for an Alt key that no command here has. tmux joins any key to an Esc. */
static bool split_unbound(int key)
{
    struct panel *panel = shell_focused();
    if (!(key & KEY_ALT) || is_delicate(panel) || table_has(panel->ops->commands, key) ||
        table_has(commands_global(), key))
        return false;
    dispatch(KEY_ESC);
    if (!is_delicate(shell_focused()))
        commands_take_key(key & ~KEY_ALT);
    return true;
}

/* An empty editor would take Alt+F, and do nothing with it. */
static bool lacks_a_word(int key)
{
    struct panel *panel = shell_focused();
    return panel_editor(panel) && !has_text(panel) && key_among(key, "alt+f alt+b alt+d");
}

static bool offer_to_app(int key)
{
    return !in_modal(NULL) && stack_app()->spare_key && stack_app()->spare_key(key);
}

void commands_take_key(int key)
{
    key = translated(key);
    if (!key || split_escape(key, true) || (lacks_a_word(key) && split_unbound(key)))
        return;
    if (!dispatch(key) && !offer_to_app(key) && !split_escape(key, false))
        split_unbound(key);
}

void commands_take_paste(const char *text)
{
    struct panel *panel = shell_focused();
    if (!panel || (panel->ops->paste && panel->ops->paste(panel, text)) || panel_closed(panel))
        return;
    struct editor *editor = panel_editor(panel);
    if (!editor) {
        shell_toast(TOAST_INFO, "Nothing here takes text, so nothing was pasted");
        return;
    }
    unsigned long before = editor->changes;
    if (!editor_insert(editor, text))
        shell_toast(TOAST_ERROR, "Nothing was pasted: a text holds at most %d MiB",
                    EDITOR_LIMIT >> 20);
    panel_report_edit(panel, editor, before);
}

/* Where a key or a paste goes: to a command, an editor, a panel or the app. */
#include "tui/shell/commands.h"
#include "tui/shell/typing.h"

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
    bool modal = panel_is(shell_focused(), MODALS);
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
    return !panel_is(shell_focused(), MODALS) && stack_app()->spare_key &&
           stack_app()->spare_key(key);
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

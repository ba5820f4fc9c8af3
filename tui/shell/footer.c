#include "tui/shell/footer.h"

#include "tui/shell/commands.h"
#include "tui/shell/toasts.h"

enum {
    GAP = 2,
    /* This many of a panel's hints get room before the global ones, and the others after. */
    LEADING_HINTS = 3,
    MOST_HINTS = 32,
};

enum rank { RANK_LEADING, RANK_GLOBAL, RANK_TRAILING, RANKS };

struct hints {
    struct hint {
        struct styled text;
        enum rank rank;
        bool fits;
    } at[MOST_HINTS];
    size_t count;
};

static bool escape_is_for_vi(void)
{
    const struct editor *editor = editor_uses_vi() ? panel_editor(shell_focused()) : NULL;
    return editor && !editor_vi_pending(editor);
}

/* A label such as ←→ speaks for the next row too, and only for their defaults. */
static bool has_label(const struct command *command)
{
    return command->label && !command_shown_keys(command).remapped &&
           !(command[1].id && command_shown_keys(command + 1).remapped);
}

static void add_hint(struct hints *hints, const struct command *command, struct panel *owner)
{
    bool hinted = (command->hint || command->hint_now) && command_exists(command, owner);
    int key = hinted ? command_live_key(command) : 0;
    if (!key || (key == KEY_ESC && escape_is_for_vi()) || command_refusal(command, owner) ||
        hints->count == MOST_HINTS)
        return;
    const char *words = command->hint_now ? command->hint_now(owner) : command->hint;
    if (!words)
        return;
    enum rank own = hints->count < LEADING_HINTS ? RANK_LEADING : RANK_TRAILING;
    struct hint *hint = &hints->at[hints->count++];
    /* The way out always shows, and the keys for tabs only where there is room to spare. */
    enum rank global = key == KEY_ESC ? RANK_LEADING : command->label ? RANK_TRAILING : RANK_GLOBAL;
    *hint = (struct hint){.rank = owner ? own : global};
    AUTO_BUF struct buf label = {0};
    key_label(&label, key);
    styled_put(&hint->text, STYLE_KEY, has_label(command) ? command->label : label.data);
    styled_format(&hint->text, STYLE_MUTED, " %s", words);
}

static void choose_hints(struct hints *hints, int room)
{
    room += GAP;
    for (enum rank rank = 0; rank < RANKS; rank++) {
        for (struct hint *hint = hints->at; hint < hints->at + hints->count; hint++) {
            int width = styled_width(&hint->text) + GAP;
            if (hint->rank == rank && width <= room) {
                hint->fits = true;
                room -= width;
            }
        }
    }
}

static void draw_hints(struct canvas canvas)
{
    struct hints hints = {0};
    struct panel *focused = shell_focused();
    EACH_COMMAND (command, focused ? focused->ops->commands : NULL)
        add_hint(&hints, command, focused);
    EACH_COMMAND (command, commands_global())
        add_hint(&hints, command, NULL);
    choose_hints(&hints, canvas.width);

    struct pen pen = pen_at(canvas, 0, 0);
    for (struct hint *hint = hints.at; hint < hints.at + hints.count; hint++) {
        if (hint->fits) {
            pen_styled(&pen, &hint->text);
            pen_to(&pen, pen.x + GAP);
        }
        styled_free(&hint->text);
    }
}

static void describe_vi_mode(struct styled *out)
{
    const struct editor *editor = editor_uses_vi() ? panel_editor(shell_focused()) : NULL;
    const char *pending = editor ? editor_vi_pending(editor) : NULL;
    if (pending)
        styled_format(out, STYLE_ACCENT | STYLE_BOLD, "NORMAL %s%s ", pending, *pending ? " " : "");
    else if (editor)
        styled_put(out, STYLE_MUTED, "INSERT  ");
}

static void describe_help(struct styled *out)
{
    EACH_COMMAND (command, commands_global()) {
        if (command->run != help_open)
            continue;
        AUTO_BUF struct buf label = {0};
        command_label(&label, command);
        if (label.length) {
            styled_put(out, STYLE_KEY, label.data);
            styled_put(out, STYLE_MUTED, " help");
        }
    }
}

void footer_draw(struct canvas *screen)
{
    AUTO_STYLED struct styled mode = {0};
    describe_vi_mode(&mode);
    AUTO_STYLED struct styled help = {0};
    describe_help(&help);
    int help_width = styled_width(&help);
    int wanted = toasts_height(screen->width - styled_width(&mode) - help_width - GAP - 2);
    int rows = CLAMP(wanted, 1, screen->height / 2);
    struct canvas footer = canvas_inset(canvas_take_bottom(screen, rows), 1, 0);

    struct pen pen = pen_at(canvas_take_right(&footer, help_width), 0, rows - 1);
    pen_styled(&pen, &help);
    canvas_take_right(&footer, GAP);
    pen = pen_at(canvas_take_left(&footer, styled_width(&mode)), 0, 0);
    pen_styled(&pen, &mode);
    if (wanted)
        toasts_draw(footer);
    else
        draw_hints(footer);
}

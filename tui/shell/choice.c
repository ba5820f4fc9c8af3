/* A question with a few keyed answers. */
#include "core/loop/loop.h"
#include "tui/shell/commands.h"
#include "tui/shell/dialog.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pager.h"

struct choice {
    char *title, *labels[DIALOG_OPTIONS];
    int keys[DIALOG_OPTIONS];
    int count, answer;
    bool guarded, shown;
    struct pager body;
    struct list list;
    void (*done)(void *context, int option);
    void *context;
    struct timer unseen;
};

static void seen(void *context)
{
    shell_redraw_soon();
}

static bool listening(struct panel *panel)
{
    const struct choice *choice = panel->state;
    return !choice->guarded || (choice->shown && !choice->unseen.armed);
}

/* The first answer is the safe one, so it needs no guard. */
static bool may_take(struct panel *panel)
{
    return listening(panel) || !((struct choice *)panel->state)->list.cursor;
}

static void choice_open(struct panel *panel, const void *argument)
{
    const struct choice_dialog *dialog = argument;
    struct choice *choice = panel->state;
    *choice = (struct choice){xstrdup(dialog->title), .answer = DIALOG_CANCELLED,
                              .done = dialog->done, .context = dialog->context};
    for (; choice->count < DIALOG_OPTIONS && dialog->options[choice->count].label;
         choice->count++) {
        const char *names = dialog->options[choice->count].key;
        choice->keys[choice->count] = key_next(&names);
        choice->labels[choice->count] = xstrdup(dialog->options[choice->count].label);
    }
    choice->guarded = panel->guarded = dialog->guarded;
    if (dialog->text)
        styled_format(&choice->body.content, STYLE_TEXT, "%s\n%s", dialog->text,
                      dialog->detail ? "\n" : "");
    if (dialog->detail)
        styled_append(&choice->body.content, dialog->detail);
}

static void choice_close(struct panel *panel)
{
    struct choice *choice = panel->state;
    timer_stop(&choice->unseen);
    choice->done(choice->context, choice->answer);
    free(choice->title);
    for (int i = 0; i < choice->count; i++)
        free(choice->labels[i]);
    pager_free(&choice->body);
}

static int choice_height(struct panel *panel, int width)
{
    struct choice *choice = panel->state;
    int text = pager_height(&choice->body, width);
    return text + (text > 0) + choice->count;
}

static void draw_option(void *context, size_t index, struct pen *pen)
{
    const struct choice *choice = context;
    AUTO_BUF struct buf label = {0};
    int key = choice->guarded ? choice->keys[index] : keymap_pressed(choice->keys[index]);
    if (key && !choice->unseen.armed)
        key_label(&label, key);
    pen_format(pen, STYLE_KEY, "%-2s ", buf_text(&label));
    pen_put(pen, choice->unseen.armed ? STYLE_MUTED : STYLE_TEXT, choice->labels[index]);
}

static void choice_draw(struct panel *panel, struct canvas canvas)
{
    struct choice *choice = panel->state;
    if (choice->guarded && !choice->shown)
        timer_start(&choice->unseen, SHELL_UNSEEN_MS, seen, NULL);
    choice->shown = true;
    styled_put(&panel->frame.title, STYLE_STRONG, choice->title);
    list_draw(&choice->list, (size_t)choice->count, canvas_take_bottom(&canvas, choice->count),
              true, draw_option, choice);
    canvas_take_bottom(&canvas, 1);
    frame_divide(&panel->frame, canvas.height ? canvas.height : -1);
    panel->frame.scroll = pager_draw(&choice->body, canvas);
}

static void answer(struct panel *panel, int option)
{
    struct choice *choice = panel->state;
    choice->answer = option;
    shell_close(panel);
}

static void answer_at_cursor(struct panel *panel, int value)
{
    const struct choice *choice = panel->state;
    answer(panel, (int)choice->list.cursor);
}

static bool choice_key(struct panel *panel, int key)
{
    struct choice *choice = panel->state;
    if (!listening(panel) && key_printable(key)) {
        /* Someone is still typing. */
        timer_start(&choice->unseen, SHELL_UNSEEN_MS, seen, NULL);
        return true;
    }
    for (int i = 0; i < choice->count; i++) {
        if (choice->keys[i] == key) {
            answer(panel, i);
            return true;
        }
    }
    if (key == KEY_PAGE_UP || key == KEY_PAGE_DOWN)
        return pager_key(&choice->body, key);
    return list_key(&choice->list, (size_t)choice->count, key);
}

static bool overflows(struct panel *panel)
{
    return panel->frame.scroll.shown < panel->frame.scroll.total;
}

const struct command choice_commands[] = {
    {"choice.take", "enter", "Take the marked answer", answer_at_cursor, "choose",
     .when = may_take},
    {"choice.move", "down up", "Mark another answer", .hint = "move", .label = "↑↓"},
    {"choice.scroll", "pagedown pageup", "Scroll the text", .hint = "read on", .when = overflows},
    {0},
};

static const struct panel_ops choice_panel = {
    .name = "choice",
    .title = "Question",
    .placement = PLACE_MODAL,
    .state_size = sizeof(struct choice),
    .commands = choice_commands,
    .width = 64,
    .height_for = choice_height,
    .open = choice_open,
    .close = choice_close,
    .draw = choice_draw,
    .key = choice_key,
};

void dialog_choose(const struct choice_dialog *dialog)
{
    shell_open(&choice_panel, dialog, true);
}

/* A question answered with one line of text. */
#include "tui/shell/commands.h"
#include "tui/shell/dialog.h"
#include "tui/text/wrap.h"

struct prompt {
    char *title, *text, *placeholder;
    struct editor editor;
    struct error refusal;
    bool answering; /* `done` has the answer, so closing is not a cancellation */
    bool (*done)(void *context, const char *answer, struct error *err);
    void *context;
    void (*complete)(struct buf *text, struct buf *choices);
    struct buf choices;
};

enum { CHOICE_ROWS = 4 };

static void prompt_open(struct panel *panel, const void *argument)
{
    const struct prompt_dialog *dialog = argument;
    struct prompt *prompt = panel->state;
    prompt->title = xstrdup(dialog->title);
    prompt->text = xstrdup(dialog->text ? dialog->text : "");
    xreplace(&prompt->placeholder, dialog->placeholder);
    prompt->editor.placeholder = prompt->placeholder;
    editor_load(&prompt->editor, dialog->initial ? dialog->initial : "");
    prompt->done = dialog->done;
    prompt->context = dialog->context;
    prompt->complete = dialog->complete;
}

static void prompt_close(struct panel *panel)
{
    struct prompt *prompt = panel->state;
    if (!prompt->answering)
        prompt->done(prompt->context, NULL, &prompt->refusal);
    free(prompt->title);
    free(prompt->text);
    free(prompt->placeholder);
    buf_free(&prompt->choices);
    editor_free(&prompt->editor);
}

static int choice_rows(const struct prompt *prompt, int width)
{
    int rows = wrap_height(buf_text(&prompt->choices), width - 2);
    return MIN(rows, CHOICE_ROWS);
}

static int prompt_height(struct panel *panel, int width)
{
    const struct prompt *prompt = panel->state;
    return wrap_height(prompt->text, width) + 1 + wrap_height(prompt->refusal.text, width - 2) +
           choice_rows(prompt, width);
}

static void prompt_draw(struct panel *panel, struct canvas canvas)
{
    struct prompt *prompt = panel->state;
    styled_put(&panel->frame.title, STYLE_STRONG, prompt->title);
    int spare = canvas.height - 1 - wrap_height(prompt->refusal.text, canvas.width - 2) -
                choice_rows(prompt, canvas.width);
    pen_paragraph(canvas_take_top(&canvas, spare), STYLE_TEXT, prompt->text);

    struct canvas margin = canvas_take_left(&canvas, 2);
    canvas_put(margin, 0, 0, STYLE_KEY, U'›');
    editor_draw(&prompt->editor, canvas_take_top(&canvas, 1), panel->focused);
    if (pen_paragraph(canvas, STYLE_STRONG, prompt->refusal.text))
        canvas_put(margin, 0, 1, STYLE_DANGER, U'✗');
    else
        pen_paragraph(canvas, STYLE_MUTED, buf_text(&prompt->choices));
}

static struct editor *prompt_editor(struct panel *panel)
{
    return &((struct prompt *)panel->state)->editor;
}

static void prompt_edited(struct panel *panel)
{
    ((struct prompt *)panel->state)->refusal.text[0] = '\0';
    buf_cut(&((struct prompt *)panel->state)->choices, 0);
}

static bool completes(struct panel *panel)
{
    return ((struct prompt *)panel->state)->complete;
}

static void complete(struct panel *panel, int value)
{
    struct prompt *prompt = panel->state;
    AUTO_BUF struct buf text = {0};
    buf_put(&text, editor_text(&prompt->editor));
    prompt_edited(panel);
    prompt->complete(&text, &prompt->choices);
    editor_set(&prompt->editor, buf_text(&text));
    editor_move(&prompt->editor, SIZE_MAX);
}

static void submit(struct panel *panel, int value)
{
    struct prompt *prompt = panel->state;
    AUTO_FREE char *answer = xstrdup(editor_text(&prompt->editor));
    buf_cut(&prompt->choices, 0);
    prompt->answering = true;
    if (prompt->done(prompt->context, answer, &prompt->refusal))
        shell_close(panel);
    prompt->answering = false;
}

const struct command prompt_commands[] = {
    {"prompt.submit", "enter", "Accept the text", submit, "accept"},
    {"prompt.complete", "tab", "Complete a path", complete, "complete", .when = completes},
    {0},
};

static const struct panel_ops prompt_panel = {
    .name = "prompt",
    .title = "Question",
    .placement = PLACE_MODAL,
    .state_size = sizeof(struct prompt),
    .commands = prompt_commands,
    .width = 60,
    .height_for = prompt_height,
    .open = prompt_open,
    .close = prompt_close,
    .draw = prompt_draw,
    .editor = prompt_editor,
    .edited = prompt_edited,
};

void dialog_prompt(const struct prompt_dialog *dialog)
{
    shell_open(&prompt_panel, dialog, true);
}

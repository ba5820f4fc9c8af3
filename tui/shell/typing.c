#include "tui/shell/typing.h"

#include "tui/shell/dialog.h"
#include "tui/shell/stack.h"
#include "tui/widgets/external.h"

#define SUFFIX ".md"

/* It holds no pointer to the panel or its editor: either may be gone when $EDITOR ends. */
struct loan {
    unsigned long number;
    char *original;
};

static struct editor *focused_editor(void)
{
    return panel_editor(shell_focused());
}

bool typing_has_folds(struct panel *unused)
{
    const struct editor *editor = focused_editor();
    return editor && editor->folds.list.count;
}

void typing_unfold(struct panel *unused, int value)
{
    editor_unfold(focused_editor());
}

bool typing_can_go_outside(struct panel *unused)
{
    return stack_app()->environment && focused_editor();
}

const char *typing_outside_hint(struct panel *unused)
{
    return focused_editor()->mode == EDITOR_DOCUMENT ? "$EDITOR" : NULL;
}

static void dismissed(void *context, int option)
{
}

/* A dialog, because the next key would take a toast away, and the path with it. */
static void rescue(const char *text)
{
    struct error err;
    AUTO_FREE char *path = external_keep(text, SUFFIX, &err);
    AUTO_FREE char *message =
        xformat("The field closed while you were editing. Your text is %s %s",
                path ? "below, and kept in" : "only below:", path ? path : err.text);
    AUTO_STYLED struct styled detail = {0};
    styled_put(&detail, STYLE_TEXT, text);
    dialog_choose(&(struct choice_dialog){
        "Edited text", message, &detail, {{"c", "Close"}}, dismissed, .guarded = true});
}

static void give_back(const struct loan *loan, const char *text)
{
    EACH_SLOT (slot) {
        struct editor *editor = panel_editor(&slot->panel);
        if (!editor || editor->loan != loan->number)
            continue;
        if (!text_same(editor_text(editor), loan->original))
            shell_toast(TOAST_ERROR, "%s",
                        keys_in("The text changed while you were editing. This is yours, "
                                "and {text.undo} brings back the other"));
        unsigned long before = editor->changes;
        AUTO_FREE char *suited = editor_suited(editor, text);
        editor_set(editor, suited);
        panel_report_edit(&slot->panel, editor, before);
        return;
    }
    rescue(text);
}

static void edited_outside(void *context, const char *text, const char *problem)
{
    AUTO_FREE struct loan *loan = context;
    if (!text)
        shell_toast(TOAST_ERROR, "%s", problem);
    else if (!text_same(text, loan->original))
        give_back(loan, text);
    free(loan->original);
}

void typing_edit_outside(struct panel *unused, int value)
{
    static unsigned long loans;
    AUTO_FREE char **environment = stack_app()->environment();
    struct editor *editor = focused_editor();
    /* A second Ctrl+X that was typed ahead must not cut the first off from its editor. */
    if (!editor->loan)
        editor->loan = ++loans;
    struct loan *loan = xmalloc(sizeof *loan);
    *loan = (struct loan){editor->loan, xstrdup(editor_text(editor))};
    external_edit(loan->original, SUFFIX, environment, edited_outside, loan);
}

void typing_switch_vi(struct panel *unused, int value)
{
    editor_use_vi(!editor_uses_vi());
    shell_toast(TOAST_INFO,
                "Vi mode is %s until you quit; \"editor: %s\" in config.yaml keeps it so",
                editor_uses_vi() ? "on" : "off", editor_uses_vi() ? "vi" : "readline");
}

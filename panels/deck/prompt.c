/* The prompt, edited across the stage or in $EDITOR. */
#include "capabilities/selection.h"
#include "core/chat/route.h"
#include "core/providers/secrets.h"
#include "panels/common/dial.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/deck/deck.h"
#include "tui/shell/shell.h"
#include "tui/widgets/external.h"

struct prompt {
    struct field field;
    unsigned long marked_version;
};

static void edited_outside(void *persona, const char *text, const char *problem)
{
    struct error err;
    if (!text)
        shell_toast(TOAST_ERROR, "%s", problem);
    else if (!draft_set(persona, "prompt", json_string(text), BY_OPERATOR, &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
}

void prompt_edit_outside(struct panel *panel, int unused)
{
    struct doc *persona = selection_get(persona_type);
    route_name_keys();
    AUTO_FREE char **environment = secrets_clean_environment();
    if (persona)
        external_edit(json_text_or(draft_body(persona), "prompt", ""), ".md", environment,
                      edited_outside, persona);
}

static void mark_agent_lines(struct prompt *prompt, bool scroll)
{
    struct marked_lines lines = marks_agent_lines(prompt->field.doc, "prompt");
    editor_clear_highlights(&prompt->field.editor);
    if (scroll && lines.count)
        editor_move(&prompt->field.editor, lines.at[0].end);
    VEC_EACH (line, lines)
        editor_highlight(&prompt->field.editor, line->start, line->end);
    VEC_FREE(lines);
    prompt->marked_version = prompt->field.doc->version;
}

static struct editor *prompt_editor(struct panel *panel)
{
    struct prompt *prompt = panel->state;
    struct doc *persona = selection_get(persona_type);
    if (persona && prompt->field.doc != persona) {
        field_open(&prompt->field, persona, "prompt", EDITOR_DOCUMENT);
        prompt->field.editor.placeholder = "Say who it helps, and what a good answer looks like.";
        prompt->marked_version = 0;
    }
    struct editor *editor = field_editor(&prompt->field);
    if (editor && prompt->marked_version != prompt->field.doc->version)
        mark_agent_lines(prompt, !panel->focused || !prompt->marked_version);
    return editor;
}

static void prompt_edited(struct panel *panel)
{
    field_edited(&((struct prompt *)panel->state)->field);
}

static void prompt_draw(struct panel *panel, struct canvas canvas)
{
    struct editor *editor = prompt_editor(panel);
    dial_label(panel);
    if (!editor)
        return;
    panel->frame.scroll = editor_draw(editor, canvas, panel->focused);
    marks_status(&panel->frame.status, selection_get(persona_type), "prompt");
}

static void prompt_close(struct panel *panel)
{
    field_close(&((struct prompt *)panel->state)->field);
}

const struct panel_ops prompt_panel = {
    .name = "prompt",
    .title = "Prompt",
    .placement = PLACE_COVER,
    .data = &(const struct dial){&persona_type, FIELDS("prompt")},
    .state_size = sizeof(struct prompt),
    .draw = prompt_draw,
    .close = prompt_close,
    .editor = prompt_editor,
    .edited = prompt_edited,
};

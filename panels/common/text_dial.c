#include "core/docs/path.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"

static void mark_agent_lines(struct text_dial *text, bool scroll)
{
    struct marked_lines lines = marks_agent_lines(text->field.doc, text->field.path);
    editor_clear_highlights(&text->field.editor);
    if (scroll && lines.count)
        editor_move(&text->field.editor, lines.at[0].end);
    VEC_EACH (line, lines)
        editor_highlight(&text->field.editor, line->start, line->end);
    VEC_FREE(lines);
    text->marked_version = text->field.doc->version;
}

struct editor *text_dial_editor(struct panel *panel)
{
    struct text_dial *text = panel->state;
    struct doc *doc = dial_document(panel);
    const char *path = dial_of(panel)->fields[0];
    if (text->field.doc != doc)
        field_close(&text->field);
    if (doc && !text->field.doc &&
        path_find(doctype_schema(doc->type), draft_body(doc), path).parent) {
        field_open(&text->field, doc, path, EDITOR_DOCUMENT);
        text->field.editor.placeholder = dial_of(panel)->placeholder;
        text->marked_version = 0;
    }
    struct editor *editor = field_editor(&text->field);
    if (editor && text->marked_version != text->field.doc->version)
        mark_agent_lines(text, !panel->focused || !text->marked_version);
    return editor;
}

void text_dial_edited(struct panel *panel)
{
    field_edited(&((struct text_dial *)panel->state)->field);
}

void text_dial_draw(struct panel *panel, struct canvas canvas)
{
    const struct field *field = &((struct text_dial *)panel->state)->field;
    struct editor *editor = text_dial_editor(panel);
    dial_label(panel);
    if (!editor)
        return;
    panel->frame.scroll = editor_draw(editor, canvas, panel->focused);
    marks_status(&panel->frame.status, field->doc, field->path);
    if (*field->problem.text)
        styled_format(&panel->frame.note, STYLE_DANGER, "✗ %s", field->problem.text);
}

void text_dial_close(struct panel *panel)
{
    field_close(&((struct text_dial *)panel->state)->field);
}

void text_dial_open_for(const struct doctype *const *type, const char *path, const char *title)
{
    static char *fields[2], *heading;
    static struct dial dial = {.fields = (const char *const *)fields};
    static struct panel_ops ops = TEXT_DIAL("text", NULL, &dial);
    shell_close(shell_find(&ops));
    xreplace(&fields[0], path);
    xreplace(&heading, title);
    dial.type = type;
    ops.title = heading;
    shell_open(&ops, NULL, true);
}

#include "panels/map/typing.h"

#include "capabilities/selection.h"
#include "core/maps/phrase.h"
#include "core/store/journal.h"
#include "panels/map/actions.h"
#include "panels/map/model.h"
#include "tui/shell/shell.h"

#define UNSENT "unsent-rule"
enum { KIND_COLUMNS = 10, MOST_ENTRY_ROWS = 3, EDIT_WIDTH = 44, MOST_EDIT_ROWS = 8 };

/* It outlives the panel, so that changing tab loses no half-typed rule. */
static struct editor entry = {.placeholder = "such as: never push to main because CI deploys it"};

static cJSON *unsent_text(void *context)
{
    return text_blank(editor_text(&entry)) ? NULL : json_string(editor_text(&entry));
}

void typing_resume(struct typing *typing)
{
    AUTO_JSON cJSON *text = entry.text.length ? NULL : journal_take(UNSENT);
    if (cJSON_GetStringValue(text)) {
        editor_load(&entry, cJSON_GetStringValue(text));
        typing->adding = true;
    }
}

void typing_edit(struct typing *typing, const char *field)
{
    AUTO_FREE char *path = xformat("rules/%s/%s", selection_rule(), field);
    field_open(&typing->field, selection_get(map_type), path, EDITOR_LINE);
}

const char *typing_field(struct typing *typing)
{
    const char *path = field_editor(&typing->field) ? typing->field.path : NULL;
    AUTO_FREE char *rule = path ? xformat("rules/%s/", selection_rule()) : NULL;
    /* The selection may move while another panel has focus. */
    if (path && typing->field.doc == selection_get(map_type) && text_starts(path, rule))
        return path + strlen(rule);
    field_close(&typing->field);
    return NULL;
}

void typing_stop(struct typing *typing)
{
    typing->adding = false;
    field_close(&typing->field);
}

struct editor *typing_editor(struct typing *typing)
{
    if (typing->adding && selection_get(map_type))
        return &entry;
    return typing_field(typing) ? &typing->field.editor : NULL;
}

void typing_edited(struct typing *typing)
{
    if (typing->adding)
        journal_touch(UNSENT, unsent_text, NULL);
    else
        field_edited(&typing->field);
}

void typing_accept(struct typing *typing)
{
    if (!typing->adding || text_blank(editor_text(&entry))) {
        if (!*typing->field.problem.text)
            typing_stop(typing);
        return;
    }
    AUTO_JSON cJSON *rules = json_array();
    if (!json_push(rules, phrase_rule(editor_text(&entry)))) {
        shell_toast(TOAST_ERROR, "Say what the rule is after its kind");
    } else if (actions_add(rules)) {
        editor_set(&entry, "");
        typing_edited(typing);
    }
}

bool typing_paste(struct typing *typing, const char *text)
{
    AUTO_FREE char *trimmed = text_trimmed(text);
    if (typing_field(typing) || !selection_get(map_type))
        return false;
    if (!strchr(trimmed, '\n') && !phrase_is_bullet(trimmed)) {
        typing->adding = true;
        return false;
    }
    AUTO_JSON cJSON *rules = phrase_list(text);
    if (json_first(rules) && actions_add(rules))
        shell_toast(TOAST_OK, "Added %zu rule%s from the paste; %s undoes", json_count(rules),
                    plural(json_count(rules)), keys_in("{hud.undo}"));
    return true;
}

int typing_entry_height(int width)
{
    return editor_height(&entry, width - KIND_COLUMNS, MOST_ENTRY_ROWS);
}

void typing_draw_entry(struct canvas canvas, bool focused)
{
    struct pen pen = pen_at(canvas_take_left(&canvas, KIND_COLUMNS), 0, 0);
    pen_put(&pen, STYLE_KEY, "+ ");
    AUTO_JSON cJSON *rule = phrase_rule(editor_text(&entry));
    for (unsigned kind = 0; kind < RULE_KINDS; kind++)
        if (text_same(json_text(rule, "kind"), rule_kind_names[kind]))
            pen_put(&pen, model_kind_style(kind), rule_kind_labels[kind]);
    editor_draw(&entry, canvas, focused);
}

void typing_draw_edit(struct typing *typing, struct canvas canvas, struct rect card, bool focused)
{
    const struct map_model *model = model_get();
    enum rule_kind kind = model->graph.rules.at[model->selected].kind;
    struct editor *editor = &typing->field.editor;
    card.width = MIN(MAX(card.width, EDIT_WIDTH), canvas.width);
    int rows = editor_height(editor, card.width - FRAME_COLUMNS, MOST_EDIT_ROWS);
    card.height = MIN(CLAMP(card.height, rows + FRAME_ROWS, MOST_EDIT_ROWS), canvas.height);
    card.x = CLAMP(card.x, 0, canvas.width - card.width);
    card.y = CLAMP(card.y, 0, canvas.height - card.height);
    canvas = canvas_part(canvas, card);
    canvas_clear(canvas);

    AUTO_FRAME struct frame frame = {.focused = true};
    styled_put(&frame.title, model_kind_style(kind), rule_kind_labels[kind]);
    styled_format(&frame.title, STYLE_STRONG, " · %s", typing_field(typing));
    styled_put(&frame.note, STYLE_DANGER, typing->field.problem.text);
    frame.scroll = editor_draw(editor, frame_inside(canvas), focused);
    frame_draw(&frame, canvas);
}

/* Adding, editing and removing trials, all in a draft. */
#include "capabilities/selection.h"
#include "core/docs/path.h"
#include "core/docs/schema.h"
#include "core/formats/yaml.h"
#include "core/trials/trial.h"
#include "panels/common/stage.h"
#include "panels/trials/trials.h"
#include "tui/shell/dialog.h"

/* A trial on its way into, or out of, a list. */
struct placing {
    struct doc *doc;
    char *path;
    cJSON *old, *trial;
    struct editor editor;
    struct error problem;
};

static void placing_clear(struct placing *placing)
{
    free(placing->path);
    cJSON_Delete(placing->old);
    cJSON_Delete(placing->trial);
    editor_free(&placing->editor);
}

static struct spot list_of(const struct placing *placing)
{
    return path_find(doctype_schema(placing->doc->type), draft_body(placing->doc), placing->path);
}

/* The old one is found by what it says, since the list may have changed meanwhile. */
static bool place(const struct placing *placing, struct error *err)
{
    const cJSON *now = list_of(placing).value;
    cJSON *list = now ? json_copy(now) : json_array(), *item = list->child;
    size_t index = 0;
    for (; item && !json_equal(item, placing->old); item = item->next)
        index++;
    json_remove(list, item);
    if (placing->trial)
        json_insert(list, index, json_copy(placing->trial));
    return draft_set(placing->doc, placing->path, list, BY_OPERATOR, err);
}

static bool expected(void *context, const char *answer, struct error *err)
{
    struct placing *placing = context;
    if (answer && !(json_set(placing->trial, "expect", trial_expectation(answer, err)) &&
                    place(placing, err)))
        return false;
    if (answer)
        shell_toast(TOAST_OK, "The trial is in the draft of \"%s\"; %s runs it", placing->doc->name,
                    keys_in(shell_find(&trials_panel) ? "{trials.run}"
                                                      : "{hud.trials}, then {trials.run},"));
    placing_clear(placing);
    free(placing);
    return true;
}

/* Takes the trial. */
static void ask_expectation(struct doc *persona, cJSON *trial)
{
    struct placing *placing = xmalloc(sizeof *placing);
    bool on_rule = stage_type() == map_type && selection_rule() &&
                   json_find(json_get(draft_body(persona), "maps"), stage_document()->name);
    *placing = (struct placing){
        on_rule ? stage_document() : persona,
        on_rule ? xformat("rules/%s/trials", selection_rule()) : xstrdup("trials"), .trial = trial};
    AUTO_FREE char *title =
        xformat("New trial for %s", on_rule ? "the selected rule" : persona->name);
    dialog_prompt(&(struct prompt_dialog){
        title,
        "What should a good reply do? Write contains:, not_contains:, regex:, calls:, not_calls:, "
        "max_tokens: or json_schema: and a value. Any other sentence goes to a model to judge.",
        NULL, "contains: rollback", expected, placing});
}

void trials_make_from(struct conversation *conversation, size_t position)
{
    struct error err = {"its persona no longer exists"};
    cJSON *trial =
        doc_exists(conversation->persona) ? trial_from_turn(conversation, position, &err) : NULL;
    if (trial)
        ask_expectation(conversation->persona, trial);
    else
        shell_toast(TOAST_ERROR, "No trial: %s", err.text);
}

static bool asked(void *persona, const char *answer, struct error *err)
{
    if (!answer)
        return true;
    if (text_blank(answer))
        return fail(err, "a trial needs a message");
    cJSON *trial = json_object();
    json_set_text(trial, "ask", answer);
    ask_expectation(persona, trial);
    return true;
}

void trials_make_new(struct doc *persona)
{
    dialog_prompt(&(struct prompt_dialog){"New trial", "The message to send.", NULL, "message",
                                          asked, persona});
}

static struct placing placing_of(const cJSON *entry)
{
    return (struct placing){
        doc_by_id(doctype_find(json_text(entry, "type"), NULL), json_text(entry, "id"), true),
        xstrdup(json_text(entry, "path")), json_copy(json_get(entry, "trial"))};
}

void trials_remove(const cJSON *entry)
{
    struct placing placing = placing_of(entry);
    struct error err;
    if (place(&placing, &err))
        shell_toast(TOAST_INFO, "Removed from the draft of \"%s\"", placing.doc->name);
    else
        shell_toast(TOAST_ERROR, "%s", err.text);
    placing_clear(&placing);
}

static void edit_open(struct panel *panel, const void *entry)
{
    struct placing *placing = panel->state;
    *placing = placing_of(entry);
    AUTO_BUF struct buf yaml = {0};
    yaml_write(&yaml, placing->old);
    placing->editor.mode = EDITOR_DOCUMENT;
    editor_load(&placing->editor, yaml.data);
}

/* Like any other field, it reaches the draft whenever it is valid. */
static void edit_edited(struct panel *panel)
{
    struct placing *placing = panel->state;
    const struct buf *text = &placing->editor.text;
    const cJSON *schema = json_get(list_of(placing).schema, "items");
    AUTO_JSON cJSON *trees = yaml_read(buf_text(text), text->length, &placing->problem);
    if (trees && json_count(trees) != 1)
        error_set(&placing->problem, "write one trial, such as: ask: Hello");
    if (!trees || json_count(trees) != 1)
        return;
    placing->trial = cJSON_DetachItemViaPointer(trees, trees->child);
    yaml_type(placing->trial, schema);
    schema_tidy(schema, placing->trial);
    bool placed = place(placing, &placing->problem);
    cJSON_Delete(placed ? placing->old : placing->trial);
    placing->old = placed ? placing->trial : placing->old;
    placing->trial = NULL;
    if (placed)
        *placing->problem.text = '\0';
}

static struct editor *edit_editor(struct panel *panel)
{
    return &((struct placing *)panel->state)->editor;
}

static void edit_draw(struct panel *panel, struct canvas canvas)
{
    struct placing *placing = panel->state;
    bool wrong = *placing->problem.text;
    pen_paragraph(
        canvas_take_bottom(&canvas, 2), wrong ? STYLE_DANGER : STYLE_MUTED,
        wrong ? placing->problem.text
              : "Keys: name, history, ask, results, and expect with contains, not_contains, regex, "
                "json_schema, calls, not_calls, max_tokens, judge.");
    canvas_take_bottom(&canvas, 1);
    frame_divide(&panel->frame, canvas.height);
    panel->frame.scroll = editor_draw(&placing->editor, canvas, panel->focused);
}

static void edit_close(struct panel *panel)
{
    struct placing *placing = panel->state;
    if (*placing->problem.text)
        shell_toast(TOAST_ERROR, "The trial stays as it last made sense: %s",
                    placing->problem.text);
    placing_clear(placing);
}

void trials_edit(const cJSON *entry)
{
    static const struct panel_ops ops = {
        .name = "trial",
        .title = "Trial",
        .placement = PLACE_MODAL,
        .state_size = sizeof(struct placing),
        .height = 16,
        .open = edit_open,
        .close = edit_close,
        .draw = edit_draw,
        .editor = edit_editor,
        .edited = edit_edited,
    };
    shell_open(&ops, entry, true);
}

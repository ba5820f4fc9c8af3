#include "panels/map/editor.h"

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "core/chat/compile.h"
#include "core/maps/graph.h"
#include "core/maps/phrase.h"
#include "core/maps/rules.h"
#include "core/store/journal.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "tui/widgets/pager.h"

#define UNSENT_RULE "unsent-rule"

static struct list outline;
static struct editor entry = {.placeholder = "never push to main because CI deploys it"};
static bool entering;

static const cJSON *rules(void)
{
    return json_get(draft_body(stage_document()), "rules");
}

static void compiled_draw(struct panel *panel, struct canvas canvas)
{
    struct pager *pager = panel->state;
    if (!stage_document())
        return;
    AUTO_COMPILED struct compiled compiled = compile_map(stage_document(), VIEW_DRAFTS);
    if (!text_same(buf_text(&compiled.text), buf_text(&pager->content.text))) {
        styled_cut(&pager->content, 0);
        styled_put(&pager->content, STYLE_TEXT, buf_text(&compiled.text));
    }
    panel->frame.scroll = pager_draw(pager, canvas);
}

static bool compiled_key(struct panel *panel, int key)
{
    return pager_key(panel->state, key);
}

static void compiled_close(struct panel *panel)
{
    pager_free(panel->state);
}

static const struct dial rule_dial = {&map_type, true, FIELDS("kind", "text", "why")};
static const struct dial details_dial = {&map_type, FIELDS("name", "description")};

enum { RULE, DETAILS, COMPILED };
static const struct panel_ops floats[] = {
    [RULE] = FORM_DIAL("rule", "Rule", &rule_dial),
    [DETAILS] = FORM_DIAL("details", "Map", &details_dial),
    [COMPILED] = {"compiled", "Compiled", PLACE_RIGHT, .state_size = sizeof(struct pager),
                  .draw = compiled_draw, .key = compiled_key, .close = compiled_close},
};

void map_editor_show(const char *name)
{
    for (size_t i = 0; i < COUNT(floats); i++)
        if (text_same(floats[i].name, name))
            shell_open(&floats[i], NULL, false);
}

static void open_float(struct panel *panel, int which)
{
    shell_open(&floats[which], NULL, true);
}

static void edit_field(struct panel *panel, int why)
{
    shell_open(&floats[RULE], why ? "why" : "text", true);
}

static const char *no_rule(struct panel *panel)
{
    return selection_rule() ? NULL : "There are no rules yet; a adds one";
}

static size_t position(void)
{
    return rules_position(draft_body(stage_document()), selection_rule());
}

static void select_at(size_t at)
{
    selection_set_rule(json_text(cJSON_GetArrayItem(rules(), (int)at), "id"));
}

static void finish(struct rules_edit *edit, bool ok, struct error *err)
{
    if (!rules_end(edit, ok, err))
        shell_toast(TOAST_ERROR, "%s", err->text);
}

static void reorder(struct panel *panel, int step)
{
    struct error err;
    struct rules_edit edit = rules_begin(stage_document(), BY_OPERATOR, false);
    size_t to = step < 0 ? MAX(position(), 1) - 1 : position() + 1;
    finish(&edit, rules_move(&edit, selection_rule(), to, &err), &err);
}

static void remove_rule(struct panel *panel, int unused)
{
    struct error err;
    size_t at = position();
    struct rules_edit edit = rules_begin(stage_document(), BY_OPERATOR, false);
    finish(&edit, rules_remove(&edit, selection_rule(), &err), &err);
    select_at(MIN(at, json_count(rules()) - 1));
}

static cJSON *unsent_rule(void *context)
{
    return entry.text.length ? json_string(editor_text(&entry)) : NULL;
}

static void entry_edited(struct panel *panel)
{
    journal_touch(UNSENT_RULE, unsent_rule, NULL);
}

static void set_entering(struct panel *panel, int on)
{
    entering = on;
}

static bool is_entering(struct panel *panel)
{
    return entering;
}

static void add_rule(struct panel *panel, int unused)
{
    AUTO_JSON cJSON *rule = phrase_rule(editor_text(&entry));
    entering = entry.text.length;
    if (!rule)
        return;
    struct error err;
    struct rules_edit edit = rules_begin(stage_document(), BY_OPERATOR, false);
    selection_set_rule(rules_add(&edit, rule, SIZE_MAX));
    finish(&edit, true, &err);
    editor_set(&entry, "");
    entry_edited(panel);
}

static const struct command commands[] = {
    {"map.enter", "enter", "Add this rule", add_rule, "add", .when = is_entering,
     .why_not = stage_empty, .unlisted = true},
    {"map.leave", "esc", "Stop adding", set_entering, "done", .when = is_entering,
     .unlisted = true},
    {"map.add", "a", "Add rules", set_entering, "add", true, .why_not = stage_empty},
    {"map.edit", "e", "Edit the rule's text", edit_field, "edit", .why_not = no_rule},
    {"map.why", "w", "Edit the rule's reason", edit_field, .value = true, .why_not = no_rule},
    {"map.rule", "enter", "Open the rule", open_float, .value = RULE, .why_not = no_rule},
    {"map.later", "J", "Move the rule later", reorder, .value = 1, .why_not = no_rule},
    {"map.earlier", "K", "Move the rule earlier", reorder, .value = -1, .why_not = no_rule},
    {"map.remove", "x delete", "Remove the rule", remove_rule, .why_not = no_rule},
    {"map.compiled", "p", "Show the compiled text", open_float, "compiled", COMPILED,
     .why_not = stage_empty},
    {"map.details", "i", "Edit name and description", open_float, .value = DETAILS,
     .why_not = stage_empty},
    {"map.pick", "m", "Open another map", stage_pick, "maps", .why_not = stage_empty},
    {"map.new", "n", "New map", stage_create},
    {"map.rename", "r", "Rename the map", stage_rename, .why_not = stage_empty},
    {"map.delete", "X", "Delete the map", stage_delete, .why_not = stage_empty},
    {0},
};

static bool editor_keys(struct panel *panel, int key)
{
    if (!selection_rule() || !list_key(&outline, json_count(rules()), key))
        return false;
    select_at(outline.cursor);
    return true;
}

static void draw_rule(void *context, size_t index, struct pen *pen)
{
    static const enum style styles[] = {STYLE_NEVER, STYLE_MUST, STYLE_PREFER, STYLE_CONTEXT};
    const struct rule *rule = &((const struct graph *)context)->rules.at[index];
    AUTO_FREE char *path = xformat("rules/%s", rule->id);
    marks_put(pen, stage_document(), path);
    pen_format(pen, styles[rule->kind], "%-8s", rule_kind_labels[rule->kind]);
    pen_put(pen, marks_style(stage_document(), path, STYLE_TEXT), json_text(rule->json, "text"));
    pen_format(pen, STYLE_MUTED, "  %s", json_text_or(rule->json, "why", ""));
}

static void editor_view(struct panel *panel, struct canvas canvas)
{
    if (!stage_document()) {
        pen_centred(canvas, canvas.height / 2, STYLE_MUTED, "No maps yet. Press n to make one.");
        return;
    }
    if (entering) {
        struct canvas row = canvas_take_bottom(&canvas, 1);
        pen_line(canvas_take_left(&row, 4), 0, STYLE_KEY, "  +");
        editor_draw(&entry, row, panel->focused);
    }
    AUTO_GRAPH struct graph graph = graph_of(draft_body(stage_document()));
    outline.cursor = position();
    list_draw(&outline, graph.rules.count, canvas, panel->focused, draw_rule, &graph);
}

static struct editor *editor_input(struct panel *panel)
{
    return entering ? &entry : NULL;
}

static void editor_open(struct panel *panel, const void *argument)
{
    AUTO_JSON cJSON *text = journal_take(UNSENT_RULE);
    if (cJSON_IsString(text))
        editor_load(&entry, text->valuestring);
    entering = entry.text.length;
}

const struct panel_ops map_editor_panel = {
    .name = "map-editor",
    .title = "Map editor",
    .placement = PLACE_STAGE,
    .scope = SCOPE_MAP_EDITOR,
    .data = &map_type,
    .commands = commands,
    .height = 6,
    .open = editor_open,
    .draw = editor_view,
    .key = editor_keys,
    .editor = editor_input,
    .edited = entry_edited,
};

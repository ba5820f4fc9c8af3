#include "panels/map/editor.h"

#include "capabilities/scopes.h"
#include "capabilities/selection.h"
#include "panels/common/stage.h"
#include "panels/common/vacant.h"
#include "panels/map/actions.h"
#include "panels/map/floats.h"
#include "panels/map/outline.h"
#include "panels/map/status.h"
#include "panels/map/typing.h"
#include "panels/map/viewport.h"
#include "tui/shell/dialog.h"

/* Home row first. The keys that move are left out, so that moving still works. */
#define LABEL_KEYS "asdfqwertzxcvbyuiopnm"
enum { FEWEST_COLUMNS = 20, WIDEST_COMPACT_CARD = 27 };

struct map_editor {
    struct viewport viewport;
    struct typing typing;
    cJSON *link_from; /* while picking a link's target: the ids that it will start from */
    enum link_kind link_kind;
};

static struct map_editor *state_of(struct panel *panel)
{
    return panel->state;
}

static bool is_typing(struct panel *panel)
{
    return typing_editor(&state_of(panel)->typing);
}

static bool is_editing(struct panel *panel)
{
    return typing_field(&state_of(panel)->typing);
}

static bool is_linking(struct panel *panel)
{
    return state_of(panel)->link_from;
}

/* While text is typed, the arrows and Delete belong to it. */
static bool is_browsing(struct panel *panel)
{
    return !is_typing(panel);
}

static bool is_idle(struct panel *panel)
{
    return is_browsing(panel) && !is_linking(panel);
}

static bool has_marks(struct panel *panel)
{
    return model_get()->marked;
}

static const char *no_rule(struct panel *panel)
{
    return !stage_document()  ? stage_empty(panel)
           : selection_rule() ? NULL
                              : keys_in("There are no rules yet; {map.add} adds one");
}

static const char *no_second_rule(struct panel *panel)
{
    return model_get()->graph.rules.count < 2 ? "A link needs two rules" : NULL;
}

static const char *no_target(struct panel *panel)
{
    return json_find(state_of(panel)->link_from, selection_rule())
               ? "Move to the other rule first, or press its letter"
               : NULL;
}

static const char *no_link(struct panel *panel)
{
    const struct map_model *model = model_get();
    return no_rule(panel) || model->graph.rules.at[model->selected].links.count
               ? no_rule(panel)
               : "This rule has no links";
}

static const char *cannot_block(struct panel *panel)
{
    const struct map_model *model = model_get();
    return no_rule(panel) || model->graph.rules.at[model->selected].kind == RULE_NEVER
               ? no_rule(panel)
               : keys_in("Only a never rule can block tools; {map.kind} changes the kind");
}

static void move(struct panel *panel, int key)
{
    viewport_move(&state_of(panel)->viewport, (key == 'l') - (key == 'h'),
                  (key == 'j') - (key == 'k'));
}

static void start_adding(struct panel *panel, int unused)
{
    state_of(panel)->typing.adding = true;
}

static void edit(struct panel *panel, int why)
{
    typing_edit(&state_of(panel)->typing, why ? "why" : "text");
}

static void edit_other(struct panel *panel, int unused)
{
    edit(panel, text_same(typing_field(&state_of(panel)->typing), "text"));
}

static void accept(struct panel *panel, int unused)
{
    typing_accept(&state_of(panel)->typing);
}

static const char *accept_hint(struct panel *panel)
{
    return state_of(panel)->typing.adding ? "add" : "keep";
}

static void stop_typing(struct panel *panel, int unused)
{
    typing_stop(&state_of(panel)->typing);
}

static void mark(struct panel *panel, int unused)
{
    const struct map_model *model = model_get();
    model_mark((size_t)model->selected, !model->facts[model->selected].marked);
}

static void mark_all(struct panel *panel, int marked)
{
    for (size_t i = 0, count = model_get()->graph.rules.count; i < count; i++)
        model_mark(i, marked);
}

/* The marks go too, or they would fall on a later rule with the same text. */
static void remove_rules(struct panel *panel, int unused)
{
    AUTO_JSON cJSON *ids = model_targets();
    mark_all(panel, false);
    actions_remove(ids);
}

static void start_link(struct panel *panel, int kind)
{
    state_of(panel)->link_from = model_targets();
    state_of(panel)->link_kind = (enum link_kind)kind;
    model_label(LABEL_KEYS);
    shell_focus(panel);
}

static void end_link(struct panel *panel, int make)
{
    struct map_editor *editor = panel->state;
    AUTO_JSON cJSON *from = editor->link_from;
    editor->link_from = NULL;
    model_label("");
    AUTO_FREE char *to = selection_rule() ? xstrdup(selection_rule()) : NULL;
    if (make && to && actions_link(from, to, editor->link_kind))
        mark_all(panel, false);
    else
        selection_set_rule(cJSON_GetStringValue(json_first(from)));
}

static void next_link_kind(struct panel *panel, int unused)
{
    state_of(panel)->link_kind = (state_of(panel)->link_kind + 1) % LINK_KINDS;
}

static void found(void *context, const struct pick *pick)
{
    AUTO_JSON cJSON *ids = context;
    struct panel *panel = shell_find(&map_editor_panel);
    if (!pick || !panel)
        return;
    selection_set_rule(cJSON_GetArrayItem(ids, (int)pick->value)->valuestring);
    if (is_linking(panel))
        end_link(panel, true);
}

static void search(struct panel *panel, int unused)
{
    const struct graph *graph = &model_get()->graph;
    cJSON *ids = json_array();
    struct panel *picker = dialog_pick(&(struct picker_dialog){
        is_linking(panel) ? "Link to" : "Find a rule", .done = found, .context = ids});
    VEC_EACH (rule, graph->rules) {
        json_push(ids, json_string(rule->id));
        picker_add(picker,
                   &(struct pick){json_text(rule->json, "text"), json_text(rule->json, "why"),
                                  rule_kind_labels[rule->kind], json_true(rule->json, "off"),
                                  rule - graph->rules.at});
    }
}

static void zoom(struct panel *panel, int step)
{
    struct viewport *viewport = &state_of(panel)->viewport;
    viewport->zoom = (enum zoom)CLAMP((int)viewport->zoom + step, 0, ZOOMS - 1);
    viewport->zoomed = true;
}

static void toggle(struct panel *panel, int which)
{
    struct viewport *viewport = &state_of(panel)->viewport;
    if (which == FLOAT_OUTLINE && viewport_narrow(viewport))
        viewport->flipped = !viewport->flipped;
    else
        floats_toggle((enum map_float)which);
}

#define MOVING(id, keys, title, key)                                                               \
    {                                                                                              \
        id, keys, title, move, .value = (key), WHILE(is_browsing)                                  \
    }
#define WHILE(test) .when = (test), .unlisted = true
#define ON_RULE .when = is_idle, .why_not = no_rule
#define ON_MAP .when = is_idle, .why_not = stage_empty

static const struct command commands[] = {
    {"map.accept", "enter", "Finish the line", accept, .hint_now = accept_hint, WHILE(is_typing)},
    {"map.other", "tab", "Switch between text and reason", edit_other, "text/why",
     WHILE(is_editing)},
    {"map.stop", "esc", "Stop typing", stop_typing, "done", WHILE(is_typing)},
    {"map.link.make", "enter", "Link to the selected rule", end_link, "link", true,
     .why_not = no_target, WHILE(is_linking)},
    {"map.link.kind", "tab", "Change the new link's kind", next_link_kind, "kind",
     WHILE(is_linking)},
    {"map.link.cancel", "esc", "Stop linking", end_link, "cancel", false, WHILE(is_linking)},
    {"map.unmark", "esc", "Clear the marks", mark_all, "unmark", false, .when = has_marks},
    MOVING("map.left", "h left", "Move left", 'h'),
    MOVING("map.down", "j down", "Move down", 'j'),
    MOVING("map.up", "k up", "Move up", 'k'),
    MOVING("map.right", "l right", "Move right", 'l'),
    {"map.ends", "g G pageup pagedown", "Go to the first or last rule, or by a page",
     .unlisted = true},
    {"map.add", "a", "Add rules", start_adding, "add", ON_MAP},
    {"map.edit", "e", "Edit the rule's text", edit, "edit", false, ON_RULE},
    {"map.why", "w", "Edit the rule's reason", edit, .value = true, ON_RULE},
    {"map.before", "f", "Link: this comes before…", start_link, "link", LINK_BEFORE,
     .when = is_idle, .why_not = no_second_rule},
    {"map.requires", "d", "Link: this requires…", start_link, .value = LINK_REQUIRES,
     .when = is_idle, .why_not = no_second_rule},
    {"map.overrides", "O", "Link: this overrides…", start_link, .value = LINK_OVERRIDES,
     .when = is_idle, .why_not = no_second_rule},
    {"map.unlink", "F", "Unlink", actions_unlink, .when = is_idle, .why_not = no_link},
    {"map.kind", "c", "Change the kind", actions_next_kind, .value = 1, ON_RULE},
    {"map.kind.back", "C", "Change the kind, backwards", actions_next_kind, .value = -1, ON_RULE},
    {"map.later", "J", "Move the rule later", actions_reorder, .value = 1, ON_RULE},
    {"map.earlier", "K", "Move the rule earlier", actions_reorder, .value = -1, ON_RULE},
    {"map.duplicate", "y", "Duplicate the rule", actions_duplicate, ON_RULE},
    {"map.copy", "Y", "Copy to another map", actions_copy_to_map, ON_RULE},
    {"map.remove", "x delete", "Remove the rule", remove_rules, ON_RULE},
    {"map.off", "z", "Switch the rule off or on", actions_switch, .value = SWITCH_OFF, ON_RULE},
    {"map.lock", "L", "Lock or unlock against agents", actions_switch, .value = SWITCH_LOCKED,
     ON_RULE},
    {"map.route", "b", "Route the rule to tools", toggle, .value = FLOAT_TOOLS, ON_RULE},
    {"map.block", "B", "Block tools", toggle, .value = FLOAT_BLOCKS, .when = is_idle,
     .why_not = cannot_block},
    {"map.mark", "space", "Mark or unmark, to act on several", mark, ON_RULE},
    {"map.mark.all", "*", "Mark every rule", mark_all, .value = true, ON_RULE},
    {"map.rule", "enter", "Rule panel", toggle, "rule", FLOAT_RULE, ON_RULE},
    {"map.compiled", "p", "Compiled text", toggle, "compiled", FLOAT_COMPILED, ON_MAP},
    {"map.pick", "m", "Open another map", stage_pick, "maps", ON_MAP},
    {"map.search", "/", "Find a rule", search, "find", .when = is_browsing, .why_not = no_rule},
    {"map.outline", "o", "Outline", toggle, "outline", FLOAT_OUTLINE, ON_MAP},
    {"map.warnings", "W !", "Warnings", toggle, "warnings", FLOAT_WARNINGS, ON_MAP},
    {"map.surfaces", "s", "Surfaces", toggle, .value = FLOAT_SURFACES, ON_MAP},
    {"map.policy", "T", "Tool policy", toggle, .value = FLOAT_POLICY, ON_MAP},
    {"map.details", "I", "Edit name and description", toggle, .value = FLOAT_DETAILS, ON_MAP},
    {"map.closer", "+", "Zoom in", zoom, "zoom", 1, "+-", .when = is_idle},
    {"map.further", "-", "Zoom out", zoom, .value = -1, .when = is_idle},
    {"map.new", "n", "New map", stage_create, .when = is_idle},
    {"map.clone", NULL, "Duplicate the map", stage_create, .value = true, ON_MAP},
    {"map.rename", "r", "Rename the map", stage_rename, ON_MAP},
    {"map.delete", "X", "Delete the map", stage_delete, ON_MAP},
    {0},
};

static bool editor_keys(struct panel *panel, int key)
{
    struct viewport *viewport = &state_of(panel)->viewport;
    const struct map_model *model = model_get();
    for (size_t i = 0; is_linking(panel) && i < model->graph.rules.count; i++) {
        if (model->facts[i].label == key) {
            model_select(i);
            end_link(panel, true);
            return true;
        }
    }
    if (!viewport_is_outline(viewport))
        viewport->outline.height = viewport->height;
    if (!is_typing(panel) && outline_key(&viewport->outline, key))
        return true;
    bool stray = is_linking(panel) && key_printable(key);
    if (stray)
        shell_toast(TOAST_ERROR, "No rule has that letter; move to the rule, or find it with %s",
                    keys_in("{map.search}"));
    return stray;
}

static void draw_link_prompt(const struct map_editor *editor, struct canvas row)
{
    AUTO_STYLED struct styled line = {0};
    size_t count = json_count(editor->link_from);
    const struct map_model *model = model_get();
    ssize_t from = index_find(&model->graph.by_id, editor->link_from->child->valuestring);
    if (count > 1)
        styled_format(&line, STYLE_STRONG, "%zu rules ", count);
    else if (from >= 0 && model->facts[from].number)
        styled_format(&line, STYLE_STRONG, "Rule %zu ", model->facts[from].number);
    else
        styled_put(&line, STYLE_STRONG, "This rule ");
    drawing_put_sample(&line, STYLE_KEY, editor->link_kind);
    styled_format(&line, STYLE_KEY, " %s", link_kind_names[editor->link_kind]);
    styled_put(&line, STYLE_TEXT, "  which? Press its letter, or move to it.");
    struct pen pen = pen_at(row, 0, 0);
    pen_styled(&pen, &line);
}

/* The columns that no panel covers on row `y`; all of them if those are too few to write in. */
static struct rect clear_columns(struct canvas canvas, int y, struct rect uncovered)
{
    struct rect row = rect_overlap(uncovered, (struct rect){0, y, canvas.width, 1});
    return row.height && row.width >= FEWEST_COLUMNS
               ? (struct rect){row.x, 0, row.width, canvas.height}
               : (struct rect){0, 0, canvas.width, canvas.height};
}

static void editor_view(struct panel *panel, struct canvas canvas)
{
    struct map_editor *editor = panel->state;
    const struct map_model *model = model_get();
    if (!model->map) {
        vacant_draw(canvas, keys_in("No maps yet. Press {map.new} to make one."),
                    "A map is a list of rules that personas can share.");
        return;
    }
    struct rect uncovered = panel->uncovered, head = clear_columns(canvas, 0, uncovered);
    status_draw_summary(canvas_part(canvas_take_top(&canvas, 1), head), model);
    uncovered.y--;
    struct rect foot = clear_columns(canvas, canvas.height - 1, uncovered);
    int rows = editor->typing.adding ? typing_entry_height(foot.width) : 1;
    struct canvas below = canvas_part(canvas_take_bottom(&canvas, rows), foot);
    if (model->selected < 0)
        vacant_draw(canvas, keys_in("Press {map.add} and type a rule, or paste a bullet list."),
                    "Start with never, must, prefer or context; give the reason after because.");
    viewport_draw(&editor->viewport, canvas, uncovered, panel->focused);
    if (editor->typing.adding)
        typing_draw_entry(below, panel->focused);
    else if (is_linking(panel))
        draw_link_prompt(editor, below);
    else
        status_draw_selection(below, model, &editor->viewport);
    if (is_editing(panel)) {
        struct rect card = editor->viewport.selected;
        struct rect clear = clear_columns(canvas, card.y, uncovered);
        card.x -= clear.x;
        typing_draw_edit(&editor->typing, canvas_part(canvas, clear), card, panel->focused);
    }
}

static struct editor *editor_input(struct panel *panel)
{
    return typing_editor(&state_of(panel)->typing);
}

static void editor_edited(struct panel *panel)
{
    typing_edited(&state_of(panel)->typing);
}

static bool editor_paste(struct panel *panel, const char *text)
{
    return is_linking(panel) || typing_paste(&state_of(panel)->typing, text);
}

static void editor_open(struct panel *panel, const void *argument)
{
    /* From now on it stays, whichever persona is chosen. */
    if (selection_get(map_type))
        selection_set(selection_get(map_type));
    typing_resume(&state_of(panel)->typing);
}

static void editor_close(struct panel *panel)
{
    struct map_editor *editor = panel->state;
    typing_stop(&editor->typing);
    viewport_free(&editor->viewport);
    cJSON_Delete(editor->link_from);
    model_close();
}

const struct panel_ops map_editor_panel = {
    .name = "map-editor",
    .title = "Map editor",
    .placement = PLACE_STAGE,
    .scope = SCOPE_MAP_EDITOR,
    .data = &map_type,
    .state_size = sizeof(struct map_editor),
    .commands = commands,
    .width = WIDEST_COMPACT_CARD,
    .height = 8,
    .open = editor_open,
    .close = editor_close,
    .draw = editor_view,
    .key = editor_keys,
    .paste = editor_paste,
    .editor = editor_input,
    .edited = editor_edited,
};

void map_editor_show(const char *name)
{
    for (size_t i = 0; i < FLOAT_COUNT; i++)
        if (text_same(map_floats[i]->name, name))
            shell_open(map_floats[i], NULL, false);
}

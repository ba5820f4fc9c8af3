#include "panels/map/actions.h"

#include "capabilities/selection.h"
#include "core/maps/map.h"
#include "core/maps/rules.h"
#include "panels/map/model.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

enum { LONGEST_NAME = 24, LONGEST_QUOTE = 40 };

static struct error problem;

static struct rules_edit begin(void)
{
    return rules_begin(selection_get(map_type), BY_OPERATOR, false);
}

static bool finish(struct rules_edit *edit, bool ok)
{
    ok = rules_end(edit, ok, &problem);
    if (!ok)
        shell_toast(TOAST_ERROR, "%s", problem.text);
    return ok;
}

/* The first target decides, so that a mixed group becomes alike. */
static const struct rule *leader(const cJSON *ids)
{
    const struct graph *graph = &model_get()->graph;
    return &graph->rules.at[index_find(&graph->by_id, json_first(ids)->valuestring)];
}

static size_t number_of(const cJSON *ids)
{
    const struct map_model *model = model_get();
    return model->facts[leader(ids) - model->graph.rules.at].number;
}

static void set_all(const cJSON *ids, const char *field, cJSON *value)
{
    struct rules_edit edit = begin();
    rules_set_all(&edit, ids, field, value);
    cJSON_Delete(value);
    finish(&edit, true);
}

void actions_next_kind(struct panel *panel, int step)
{
    AUTO_JSON cJSON *ids = model_targets();
    int kind = ((int)leader(ids)->kind + RULE_KINDS + step) % RULE_KINDS;
    JSON_EACH (id, kind == RULE_NEVER ? NULL : ids) {
        const struct graph *graph = &model_get()->graph;
        if (json_get(graph->rules.at[index_find(&graph->by_id, id->valuestring)].json, "blocks")) {
            selection_set_rule(id->valuestring);
            shell_toast(TOAST_ERROR,
                        "Only a never rule can block tools; %s removes this one's blocks",
                        keys_in("{map.block}"));
            return;
        }
    }
    bool reverses = kind == RULE_NEVER || leader(ids)->kind == RULE_NEVER;
    set_all(ids, "kind", json_string(rule_kind_names[kind]));
    /* Its words are the same, so it is easy to miss that it now says the opposite. */
    const char *text = json_text_or(leader(ids)->json, "text", "");
    if (reverses && (int)leader(ids)->kind == kind)
        shell_toast(TOAST_INFO, "The rule now reads %s: %.*s", rule_kind_labels[kind],
                    (int)text_fit(text, LONGEST_QUOTE), text);
}

void actions_switch(struct panel *panel, int which)
{
    const char *field = which == SWITCH_OFF ? "off" : "locked";
    AUTO_JSON cJSON *ids = model_targets();
    set_all(ids, field, cJSON_CreateBool(!json_true(leader(ids)->json, field)));
}

void actions_reorder(struct panel *panel, int step)
{
    AUTO_JSON cJSON *ids = model_targets();
    struct rules_edit edit = begin();
    bool moved = rules_shift(&edit, ids, step > 0);
    size_t number = number_of(ids);
    if (finish(&edit, true) && moved && number && number == number_of(ids) &&
        leader(ids)->links.count)
        shell_toast(TOAST_INFO, "Moved in the list, but it is still rule %zu; links come first",
                    number);
}

void actions_duplicate(struct panel *panel, int unused)
{
    AUTO_JSON cJSON *ids = model_targets();
    struct rules_edit edit = begin();
    AUTO_FREE char *last = rules_duplicate(&edit, ids);
    if (finish(&edit, true))
        selection_set_rule(last);
}

void actions_remove(const cJSON *ids)
{
    struct rules_edit edit = begin();
    size_t at = rules_position(edit.body, ids->child->valuestring), count = json_count(ids);
    rules_remove_all(&edit, ids);
    if (!finish(&edit, true))
        return;
    model_select(MIN(at, model_get()->graph.rules.count - 1));
    shell_toast(TOAST_INFO, "Removed %zu rule%s; %s undoes", count, plural(count),
                keys_in("{hud.undo}"));
}

static void copy_rules(void *context, const struct pick *pick)
{
    struct doc *target = pick ? doc_find(map_type, pick->label, NULL) : NULL;
    AUTO_JSON cJSON *ids = model_targets();
    if (!target || !json_first(ids))
        return;
    draft_recover(target);
    const cJSON *source = draft_body(selection_get(map_type));
    struct rules_edit edit = rules_begin(target, BY_OPERATOR, false);
    rules_copy(&edit, source, ids);
    if (finish(&edit, true))
        shell_toast(TOAST_OK, "Copied %zu rule%s into the draft of \"%s\"", json_count(ids),
                    plural(json_count(ids)), target->name);
}

void actions_copy_to_map(struct panel *panel, int unused)
{
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"Copy to a map", .done = copy_rules});
    struct docs maps = docs_of(map_type);
    VEC_EACH (map, maps)
        if (*map != selection_get(map_type))
            picker_add(picker,
                       &(struct pick){(*map)->name, json_text(draft_body(*map), "description")});
}

static void remove_link(const cJSON *link)
{
    struct rules_edit edit = begin();
    finish(&edit, rules_unlink(&edit, json_text(link, "from"), json_text(link, "to"), &problem));
}

static void link_picked(void *context, const struct pick *pick)
{
    AUTO_JSON cJSON *links = context;
    if (pick)
        remove_link(cJSON_GetArrayItem(links, (int)pick->value));
}

void actions_unlink(struct panel *panel, int unused)
{
    const struct map_model *model = model_get();
    const struct graph *graph = &model->graph;
    const struct rule *rule = &graph->rules.at[model->selected];
    if (rule->links.count == 1) {
        remove_link(graph->links.at[rule->links.at[0]].json);
        return;
    }
    cJSON *links = json_array();
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"Unlink", .done = link_picked, .context = links});
    long position = 0;
    VEC_EACH (at, rule->links) {
        const struct graph_link *link = &graph->links.at[*at];
        bool outward = (ssize_t)link->from == model->selected;
        const struct rule *other = &graph->rules.at[outward ? link->to : link->from];
        json_push(links, json_copy(link->json));
        picker_add(picker,
                   &(struct pick){(outward ? link_kind_names : link_kind_reverses)[link->kind],
                                  json_text(other->json, "text"), .value = position++});
    }
}

bool actions_add(const cJSON *rules)
{
    struct rules_edit edit = begin();
    AUTO_JSON cJSON *ids = rules_append(&edit, rules);
    if (!finish(&edit, true))
        return false;
    selection_set_rule(ids->child->prev->valuestring);
    return true;
}

/* What the operator can see of a rule: its number, or its text while it is off. */
static const char *name_on_card(cJSON *kept, const struct map_model *model, size_t at)
{
    const char *text = json_text_or(model->graph.rules.at[at].json, "text", "");
    AUTO_FREE char *name = model->facts[at].number
                               ? xformat("rule %zu", model->facts[at].number)
                               : xformat("\"%.*s\"", (int)text_fit(text, LONGEST_NAME), text);
    return json_push(kept, json_string(name))->valuestring;
}

static bool link_all(struct rules_edit *edit, const cJSON *from, const char *to,
                     enum link_kind kind)
{
    /* The one that is its own target gets the refusal. */
    if (json_find(from, to))
        return rules_link(edit, to, to, link_kind_names[kind], &problem);
    rules_link_all(edit, from, to, link_kind_names[kind]);
    return true;
}

/* If the edit has a cycle, says so in the cards' terms: no card shows an id. */
static void explain_cycle(const struct rules_edit *edit)
{
    AUTO_GRAPH struct graph graph = graph_of(edit->body);
    AUTO_JSON cJSON *names = json_array();
    for (size_t i = 0; i < graph.rules.count; i++)
        graph.rules.at[i].id = name_on_card(names, model_get(), i);
    AUTO_BUF struct buf cycle = {0};
    AUTO_FREE size_t *order = graph_order(&graph, &cycle);
    if (!order)
        error_set(&problem, "That would make a cycle: %s", buf_text(&cycle));
}

bool actions_link(const cJSON *from, const char *to, enum link_kind kind)
{
    struct rules_edit edit = begin();
    if (rules_end(&edit, link_all(&edit, from, to, kind), &problem))
        return true;
    edit = begin();
    link_all(&edit, from, to, kind);
    explain_cycle(&edit);
    return finish(&edit, false);
}

#include "panels/map/model.h"

#include <limits.h>

#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "panels/map/layout.h"
#include "tui/shell/shell.h"

/* Analysis reads every rule, so on a larger map it waits for a pause in the editing. */
enum { PAUSE_MS = 150, CHECKED_AT_ONCE = 100, CHECKED_ON_OPENING = 500 };

struct mark {
    bool on;
    char id[];
};

static struct map_model model;
static cJSON *labels; /* by id, since they outlast the graph */
/* Likewise: whether each rule that was ever marked still is. */
static struct {
    VEC(struct mark *) all;
    struct index by_id;
} marks;
static unsigned long shaped_for, compiled_for, counted_for, analysed_for, waiting_for;
static struct timer pause;
static struct linting *linting; /* of the documents at `waiting_for` */

static void compile(void)
{
    compiled_for = docs_shape();
    compiled_free(&model.compiled);
    model.compiled = compile_map(model.map, VIEW_DRAFTS);
    model.tokens = text_tokens(buf_text(&model.compiled.text), model.compiled.text.length);
    VEC_EACH (span, model.compiled.spans) {
        ssize_t at = index_find(&model.graph.by_id, span_rule(span));
        if (at < 0)
            continue;
        model.facts[at].span = (size_t)(span - model.compiled.spans.at);
        model.facts[at].tokens =
            text_tokens(model.compiled.text.data + span->start, span->end - span->start);
    }
}

static void stop_linting(void)
{
    lint_abandon(linting);
    linting = NULL;
    timer_stop(&pause);
}

/* Takes the findings. */
static void note_analysis(struct findings findings)
{
    analysed_for = docs_version();
    findings_free(&model.findings);
    model.findings = findings;
    model.unchecked = false;
}

static void find_users(void)
{
    buf_cut(&model.users, 0);
    struct users users = refs_users(map_type->name, model.map->name, VIEW_DRAFTS);
    VEC_EACH (user, users)
        buf_join(&model.users, ", ", (*user)->name);
    VEC_FREE(users);
}

static void analyse(void)
{
    stop_linting();
    note_analysis(model.map ? lint_map(model.map, VIEW_DRAFTS) : (struct findings){0});
    if (model.map) {
        compile();
        find_users();
    }
}

static void attach_findings(void)
{
    for (size_t i = 0; i < model.graph.rules.count; i++)
        model.facts[i].finding = NULL;
    VEC_EACH (finding, model.findings) {
        ssize_t at = index_find(&model.graph.by_id, finding->rule);
        if (at >= 0 && !model.facts[at].finding)
            model.facts[at].finding = finding;
    }
}

static void number_rules(void)
{
    AUTO_FREE size_t *order = graph_order(&model.graph, NULL);
    for (size_t i = 0, number = 0; i < model.graph.rules.count; i++) {
        size_t at = order ? order[i] : i;
        if (!model.facts[at].off && !model.facts[at].prose)
            model.facts[at].number = ++number;
    }
}

/* For each of the model's rules, its counterpart in another version of the map, or NULL. */
static const cJSON **counterparts(const cJSON *body)
{
    const cJSON **found = xcalloc(model.graph.rules.count, sizeof(const cJSON *));
    size_t next = 0;
    JSON_EACH (rule, json_get(body, "rules")) {
        const char *id = json_text(rule, "id");
        bool in_step =
            next < model.graph.rules.count && text_same(model.graph.rules.at[next].id, id);
        ssize_t at = in_step ? (ssize_t)next : index_find(&model.graph.by_id, id);
        if (at >= 0)
            found[at] = rule;
        next = (size_t)(at + 1);
    }
    return found;
}

static bool same_shape(const struct graph *a, const struct graph *b)
{
    bool same = a->rules.count == b->rules.count && a->links.count == b->links.count;
    for (size_t i = 0; same && i < a->links.count; i++)
        same = a->links.at[i].first == b->links.at[i].first &&
               a->links.at[i].second == b->links.at[i].second;
    return same;
}

static struct mark *mark_of(const char *id)
{
    ssize_t at = index_find(&marks.by_id, id);
    return at < 0 ? NULL : marks.all.at[at];
}

static void reshape(struct doc *map)
{
    bool opening = map != model.map;
    if (opening)
        model_close();
    AUTO_GRAPH struct graph old = model.graph;
    AUTO_FREE struct rule_facts *old_facts = model.facts;
    model.map = map;
    model.graph = graph_of(map ? draft_body(map) : NULL);
    model.facts = xcalloc(model.graph.rules.count, sizeof *model.facts);
    model.marked = model.cards = 0;
    bool moves = opening || !old_facts || !same_shape(&old, &model.graph);
    AUTO_FREE const cJSON **saved = counterparts(map ? doc_saved(map) : NULL);
    bool confirmed = !map || draft_trusted(map) == draft_body(map);
    AUTO_FREE const cJSON **earlier = counterparts(confirmed ? NULL : draft_trusted(map));
    for (size_t i = 0; i < model.graph.rules.count; i++) {
        const struct rule *rule = &model.graph.rules.at[i];
        const struct mark *mark = mark_of(rule->id);
        model.facts[i] = (struct rule_facts){
            .drafted = rule->json,
            .saved = saved[i],
            .trusted = confirmed ? rule->json : earlier[i],
            .off = json_true(rule->json, "off"),
            .prose = layout_is_line(rule),
            .marked = mark && mark->on,
            .label = *json_text_or(labels, rule->id, ""),
        };
        model.marked += model.facts[i].marked;
        model.cards += !model.facts[i].prose;
        moves = moves || model.facts[i].prose != old_facts[i].prose;
    }
    model.shape += moves;
    shaped_for = docs_shape();
    number_rules();
    if (model.graph.rules.count <= (opening ? CHECKED_ON_OPENING : CHECKED_AT_ONCE)) {
        analyse();
    } else if (opening) {
        model.unchecked = true;
        find_users();
    }
    attach_findings();
}

/* One slice of the analysis. Any change to a document starts it again. */
static void catch_up(void *context)
{
    if (!model_get()->map || pause.armed || analysed_for == docs_version())
        return;
    if (counted_for != docs_version()) {
        counted_for = docs_version();
        compile();
    } else if (!linting) {
        find_users();
        linting = lint_begin(model.map, VIEW_DRAFTS);
    } else if (lint_advance(linting)) {
        note_analysis(lint_end(linting));
        linting = NULL;
        attach_findings();
        shell_redraw_soon();
        return;
    }
    timer_start(&pause, 0, catch_up, NULL);
}

struct map_model *model_get(void)
{
    struct doc *map = selection_get(map_type);
    if (!model.facts || map != model.map || shaped_for != docs_shape())
        reshape(map);
    if (analysed_for != docs_version() && waiting_for != docs_version()) {
        stop_linting();
        waiting_for = docs_version();
        timer_start(&pause, PAUSE_MS, catch_up, NULL);
    }
    model.selected = index_find(&model.graph.by_id, selection_rule());
    return &model;
}

struct map_model *model_compiled(void)
{
    if (model_get()->map && compiled_for != docs_shape())
        compile();
    return &model;
}

void model_close(void)
{
    stop_linting();
    compiled_for = counted_for = analysed_for = waiting_for = ULONG_MAX;
    compiled_free(&model.compiled);
    findings_free(&model.findings);
    buf_free(&model.users);
    graph_free(&model.graph);
    free(model.facts);
    VEC_FREE_ALL(marks.all, free);
    index_free(&marks.by_id);
    cJSON_Delete(labels);
    labels = NULL;
    model = (struct map_model){.shape = model.shape};
}

void model_select(size_t rule)
{
    if (rule < model_get()->graph.rules.count)
        selection_set_rule(model.graph.rules.at[rule].id);
}

void model_mark(size_t rule, bool marked)
{
    if (model.facts[rule].marked == marked)
        return;
    const char *id = model.graph.rules.at[rule].id;
    struct mark *mark = mark_of(id);
    if (!mark) {
        mark = xmalloc(sizeof *mark + strlen(id) + 1);
        index_add(&marks.by_id, memcpy(mark->id, id, strlen(id) + 1), marks.all.count);
        VEC_PUSH(marks.all, mark);
    }
    mark->on = marked;
    model.facts[rule].marked = marked;
    model.marked = marked ? model.marked + 1 : model.marked - 1;
}

void model_label(const char *keys)
{
    ssize_t count = (ssize_t)model_get()->graph.rules.count;
    for (ssize_t i = 0; i < count; i++)
        model.facts[i].label = '\0';
    cJSON_Delete(labels);
    labels = json_object();
    /* One earlier, one later, two earlier, and so on. */
    for (ssize_t step = -1; *keys && labs(step) < count; step = step < 0 ? -step : -step - 1) {
        ssize_t at = model.selected + step;
        if (at < 0 || at >= count || model.facts[at].prose)
            continue;
        model.facts[at].label = *keys;
        json_set_text(labels, model.graph.rules.at[at].id, (char[]){*keys++, '\0'});
    }
}

cJSON *model_targets(void)
{
    cJSON *ids = json_array();
    for (size_t i = 0, count = model_get()->graph.rules.count; i < count; i++)
        if (model.marked ? model.facts[i].marked : (ssize_t)i == model.selected)
            json_push(ids, json_string(model.graph.rules.at[i].id));
    return ids;
}

enum style model_kind_style(enum rule_kind kind)
{
    static const enum style styles[] = {STYLE_NEVER, STYLE_MUST, STYLE_PREFER, STYLE_CONTEXT};
    return styles[kind];
}

bool model_by_agent(const struct rule_facts *facts)
{
    return !json_equal(facts->drafted, facts->trusted);
}

bool model_enforced(const struct rule_facts *facts)
{
    return json_get(facts->trusted, "blocks") && !json_true(facts->trusted, "off");
}

void model_put_signs(struct styled *out, const struct rule_facts *facts)
{
    bool by_agent = model_by_agent(facts);
    if (facts->marked)
        styled_put(out, STYLE_SELECTED, "✓");
    if (!json_equal(facts->drafted, facts->saved))
        styled_put(out, by_agent ? STYLE_AGENT : STYLE_DRAFT, by_agent ? "◆" : "●");
    if (facts->finding)
        styled_put(out, facts->finding->error ? STYLE_DANGER : STYLE_WARNING,
                   facts->finding->error ? "✗" : "!");
}

void model_put_standing(struct styled *out, const struct map_model *from, size_t rule)
{
    const cJSON *json = from->graph.rules.at[rule].json;
    if (model_enforced(&from->facts[rule]))
        styled_put(out, STYLE_DANGER, "enforced");
    else
        styled_put(out, json_true(json, "off") ? STYLE_WARNING : STYLE_MUTED,
                   json_true(json, "off") ? "off" : "advisory");
    if (json_true(json, "locked"))
        styled_put(out, STYLE_ACCENT, " locked");
}

#include "panels/map/model.h"

#include <ctype.h>

#include "capabilities/selection.h"
#include "core/docs/draft.h"
#include "core/maps/layout.h"
#include "tui/shell/shell.h"

/* Analysis reads every rule, so on a larger map it waits for a pause in the editing. */
enum { PAUSE_MS = 150, CHECKED_AT_ONCE = 100 };

static struct map_model model;
static cJSON *marks, *labels; /* objects whose keys are ids, which outlast the graph */
static unsigned long shaped_for, compiled_for, analysed_for, waiting_for;
static struct timer pause;

static void compile(void)
{
    compiled_for = docs_shape();
    compiled_free(&model.compiled);
    model.compiled = compile_map(model.map, VIEW_DRAFTS);
    model.tokens = text_tokens(buf_text(&model.compiled.text), model.compiled.text.length);
    VEC_EACH (span, model.compiled.spans) {
        ssize_t at = index_find(&model.graph.by_id, span_rule(span));
        if (at >= 0)
            model.facts[at].tokens =
                text_tokens(model.compiled.text.data + span->start, span->end - span->start);
    }
}

static void analyse(void)
{
    analysed_for = docs_version();
    timer_stop(&pause);
    findings_free(&model.findings);
    if (!model.map)
        return;
    compile();
    model.findings = lint_map(model.map, VIEW_DRAFTS);
    buf_cut(&model.users, 0);
    struct users users = refs_users(map_type->name, model.map->name, VIEW_DRAFTS);
    VEC_EACH (user, users)
        buf_join(&model.users, ", ", (*user)->name);
    VEC_FREE(users);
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
        if (!json_true(model.graph.rules.at[at].json, "off"))
            model.facts[at].number = ++number;
    }
}

/* For each of the model's rules, its counterpart in another version of the map, or NULL. */
static const cJSON **counterparts(const cJSON *body)
{
    const cJSON **found = xcalloc(model.graph.rules.count, sizeof(const cJSON *));
    JSON_EACH (rule, json_get(body, "rules")) {
        ssize_t at = index_find(&model.graph.by_id, json_text(rule, "id"));
        if (at >= 0)
            found[at] = rule;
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

static void reshape(struct doc *map)
{
    bool opening = map != model.map;
    if (opening)
        model_close();
    AUTO_GRAPH struct graph old = model.graph;
    free(model.facts);
    model.map = map;
    model.graph = graph_of(map ? draft_body(map) : NULL);
    model.facts = xcalloc(model.graph.rules.count, sizeof *model.facts);
    model.marked = 0;
    model.shape += opening || !same_shape(&old, &model.graph);
    AUTO_FREE const cJSON **saved = counterparts(map ? doc_saved(map) : NULL);
    bool confirmed = !map || draft_trusted(map) == draft_body(map);
    AUTO_FREE const cJSON **earlier = counterparts(confirmed ? NULL : draft_trusted(map));
    for (size_t i = 0; i < model.graph.rules.count; i++) {
        const struct rule *rule = &model.graph.rules.at[i];
        const cJSON *trusted = confirmed ? rule->json : earlier[i];
        model.facts[i] = (struct rule_facts){
            .drafted = rule->json,
            .saved = saved[i],
            .by_agent = !json_equal(rule->json, trusted),
            .enforced = json_get(trusted, "blocks") && !json_true(trusted, "off"),
            .marked = json_get(marks, rule->id),
            .label = *json_text_or(labels, rule->id, ""),
        };
        model.marked += model.facts[i].marked;
    }
    shaped_for = docs_shape();
    number_rules();
    if (opening || model.graph.rules.count <= CHECKED_AT_ONCE)
        analyse();
    attach_findings();
}

static void catch_up(void *context)
{
    if (model_get()->map && analysed_for != docs_version()) {
        analyse();
        attach_findings();
    }
    shell_redraw_soon();
}

struct map_model *model_get(void)
{
    struct doc *map = selection_get(map_type);
    if (!model.facts || map != model.map || shaped_for != docs_shape())
        reshape(map);
    if (analysed_for != docs_version() && waiting_for != docs_version()) {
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
    timer_stop(&pause);
    compiled_free(&model.compiled);
    findings_free(&model.findings);
    buf_free(&model.users);
    graph_free(&model.graph);
    free(model.facts);
    cJSON_Delete(marks);
    cJSON_Delete(labels);
    marks = labels = NULL;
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
    marks = marks ? marks : json_object();
    json_set(marks, model.graph.rules.at[rule].id, marked ? cJSON_CreateTrue() : NULL);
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
        if (at < 0 || at >= count)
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

bool model_is_heading(const cJSON *rule)
{
    const char *text = json_text_or(rule, "text", "");
    return layout_is_prose(rule) && *text == '#' && text[strspn(text, "#")] == ' ';
}

char *model_words(const cJSON *rule)
{
    const char *text = json_text_or(rule, "text", "");
    text += model_is_heading(rule) ? strspn(text, "# ") : 0;
    struct buf words = {0};
    /* Code and globs keep their stars, as does anything that was typed here. */
    for (const char *open, *close;
         json_get(rule, "layout") && (open = strstr(text, "**")) &&
         isalpha((unsigned char)open[2]) && !memchr(text, '`', (size_t)(open - text)) &&
         (close = strstr(open + 2, "**"));
         text = close + 2)
        buf_format(&words, "%.*s%.*s", (int)(open - text), text, (int)(close - open - 2), open + 2);
    buf_put(&words, text);
    return buf_take(&words);
}

void model_put_signs(struct styled *out, const struct rule_facts *facts)
{
    if (facts->marked)
        styled_put(out, STYLE_SELECTED, "✓");
    if (!json_equal(facts->drafted, facts->saved))
        styled_put(out, facts->by_agent ? STYLE_AGENT : STYLE_DRAFT, facts->by_agent ? "◆" : "●");
    if (facts->finding)
        styled_put(out, facts->finding->error ? STYLE_DANGER : STYLE_WARNING,
                   facts->finding->error ? "✗" : "!");
}

void model_put_standing(struct styled *out, const struct map_model *from, size_t rule)
{
    const cJSON *json = from->graph.rules.at[rule].json;
    if (from->facts[rule].enforced)
        styled_put(out, STYLE_DANGER, "enforced");
    else
        styled_put(out, json_true(json, "off") ? STYLE_WARNING : STYLE_MUTED,
                   json_true(json, "off") ? "off" : "advisory");
    if (json_true(json, "locked"))
        styled_put(out, STYLE_ACCENT, " locked");
}

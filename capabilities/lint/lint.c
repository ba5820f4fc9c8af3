#include "capabilities/lint/lint.h"

#include "capabilities/lint/likeness.h"
#include "capabilities/policy.h"
#include "capabilities/skills/skills.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/maps/layout.h"

enum { FEW_RULES = 6, COSTLY_TOKENS = 1500, QUOTED_BYTES = 40 };

/* A rule that is switched on. */
struct claim {
    struct doc *map;
    const struct doc *through; /* the persona that loads both maps; NULL for the map's own rules */
    const cJSON *rule;
    enum rule_kind kind;
    struct gist gist;
    bool forbids;
};

struct linting {
    struct doc *map;
    struct view view;
    struct graph graph;
    struct users personas;
    VEC(struct claim) claims; /* the other maps' first, then its own in reading order */
    struct findings findings;
};

static void report(struct findings *findings, struct finding finding, const char *rule,
                   const char *format, ...) PRINTF(4, 5);

static void report(struct findings *findings, struct finding finding, const char *rule,
                   const char *format, ...)
{
    struct buf message = {0};
    BUF_ARGUMENTS(&message, format);
    finding.message = buf_take(&message);
    xreplace(&finding.rule, rule);
    VEC_PUSH(*findings, finding);
    for (size_t i = findings->count - 1; finding.error && i && !findings->at[i - 1].error; i--) {
        findings->at[i] = findings->at[i - 1];
        findings->at[i - 1] = finding;
    }
}

#define WARN(job, check, rule, ...)                                                                \
    report(&(job)->findings, (struct finding){check, false, (job)->map}, rule, __VA_ARGS__)

static void add_claim(struct linting *job, struct doc *map, const struct doc *through,
                      const struct rule *rule)
{
    if (json_true(rule->json, "off"))
        return;
    struct claim claim = {map, through, rule->json, rule->kind,
                          gist_of(json_text_or(rule->json, "text", ""))};
    claim.forbids = rule->kind == RULE_NEVER || claim.gist.negated;
    VEC_PUSH(job->claims, claim);
}

static void add_neighbours(struct linting *job)
{
    AUTO_INDEX struct index seen = {0};
    index_add(&seen, job->map->id, 0);
    VEC_EACH (persona, job->personas) {
        struct users maps = compile_active_maps(doc_wording(*persona, job->view), job->view, NULL);
        VEC_EACH (map, maps) {
            if (!index_add(&seen, (*map)->id, 0))
                continue;
            AUTO_GRAPH struct graph graph = graph_of(doc_wording(*map, job->view));
            VEC_EACH (rule, graph.rules)
                add_claim(job, *map, *persona, rule);
        }
        VEC_FREE(maps);
    }
}

static bool overriding(const struct linting *job, const struct claim *a, const struct claim *b)
{
    ssize_t at = index_find(&job->graph.by_id, json_text(a->rule, "id"));
    VEC_EACH (index, job->graph.rules.at[at].links) {
        const struct graph_link *link = &job->graph.links.at[*index];
        if (link->kind == LINK_OVERRIDES && (job->graph.rules.at[link->from].json == b->rule ||
                                             job->graph.rules.at[link->to].json == b->rule))
            return true;
    }
    return false;
}

static char *mention(const struct claim *claim)
{
    const char *text = json_text_or(claim->rule, "text", "");
    size_t length = text_fit(text, QUOTED_BYTES);
    struct buf out = {0};
    buf_format(&out, "%s (%s: %.*s%s)", json_text(claim->rule, "id"), rule_kind_labels[claim->kind],
               (int)length, text, text[length] ? "…" : "");
    if (claim->through)
        buf_format(&out, " in map \"%s\", which %s also loads", claim->map->name,
                   claim->through->name);
    return buf_take(&out);
}

/* Against the rules before it, reporting at most one of each sort. */
static void check_likeness(struct linting *job, const struct claim *claim)
{
    const char *id = json_text(claim->rule, "id");
    const struct claim *twin = NULL, *rival = NULL;
    enum likeness rivalry = UNLIKE;
    for (const struct claim *other = job->claims.at; other < claim; other++) {
        enum likeness likeness = gist_compare(&claim->gist, &other->gist);
        bool orders = claim->kind != RULE_CONTEXT && other->kind != RULE_CONTEXT;
        if (likeness && claim->forbids == other->forbids) {
            twin = twin ? twin : other;
        } else if (likeness > rivalry && orders && !overriding(job, claim, other)) {
            rival = other;
            rivalry = likeness;
        }
    }
    if (rival) {
        AUTO_FREE char *other = mention(rival);
        bool certain = rivalry == SAME && claim->kind != RULE_PREFER && rival->kind != RULE_PREFER;
        report(&job->findings, (struct finding){"contradiction", certain, job->map}, id,
               "%s %s; remove one%s", certain ? "contradicts" : "may contradict", other,
               rival->through ? "" : ", or link them with overrides");
    }
    if (twin) {
        AUTO_FREE char *other = mention(twin);
        WARN(job, "duplicate", id, "is a near-duplicate of %s; keep one", other);
    }
}

static void check_route(struct linting *job, const char *id, const struct tool *tool)
{
    if (!policy_map_keeps(job->map, job->view, tool, NULL)) {
        WARN(job, "removed-tool", id, "routes to %s, which this map's own policy or blocks remove",
             tool->name);
        return;
    }
    VEC_EACH (persona, job->personas) {
        struct caller caller = {.persona = *persona, .view = job->view};
        AUTO_POLICY struct policy policy = policy_of(&caller);
        if (!policy_keeps(&policy, tool, NULL)) {
            WARN(job, "removed-tool", id, "routes to %s, which policy removes for persona \"%s\"",
                 tool->name, (*persona)->name);
            return;
        }
    }
}

/* Headings, prose and code from a file repeat and run on by nature, and need no links. */
static bool is_prose(const struct claim *claim)
{
    return claim->kind == RULE_CONTEXT && layout_is_prose(claim->rule);
}

static void check_trial_tools(struct linting *job, const char *id, const cJSON *expected)
{
    if (!text_same(expected->string, "calls") && !text_same(expected->string, "not_calls"))
        return;
    for (const cJSON *name = cJSON_IsArray(expected) ? expected->child : expected; name;
         name = name == expected ? NULL : name->next)
        if (!refs_known("tool", name->valuestring))
            WARN(job, "unknown-tool", id, "has a trial that names the unknown tool \"%s\"",
                 name->valuestring);
}

static void check_rule(struct linting *job, const struct claim *claim, bool after_preference)
{
    const char *id = json_text(claim->rule, "id");
    if (is_prose(claim))
        return;
    check_likeness(job, claim);
    if (claim->kind != RULE_CONTEXT && text_blank(json_text(claim->rule, "why")))
        WARN(job, "no-reason", id, "has no reason, so a model can only follow it to the letter");
    if (gist_several_sentences(json_text_or(claim->rule, "text", "")))
        WARN(job, "several-sentences", id, "has several sentences; make each a rule of its own");
    if (claim->kind == RULE_NEVER && after_preference && !json_get(claim->rule, "layout"))
        WARN(job, "buried-never", id, "is a never rule buried below a preference; move it up");
    JSON_EACH (name, json_get(claim->rule, "tools")) {
        const struct tool *tool = tools_find_in(VIEW_DRAFTS, name->valuestring, NULL);
        if (tool)
            check_route(job, id, tool);
        else
            WARN(job, "unknown-tool", id, "routes to the unknown tool \"%s\"", name->valuestring);
    }
    JSON_EACH (name, json_get(claim->rule, "blocks"))
        if (!tools_find_in(VIEW_DRAFTS, name->valuestring, NULL))
            WARN(job, "unknown-tool", id, "blocks the unknown tool \"%s\"", name->valuestring);
    JSON_EACH (trial, json_get(claim->rule, "trials"))
        JSON_EACH (expected, json_get(trial, "expect"))
            check_trial_tools(job, id, expected);
}

/* These concern the whole map, and point at the rule where work could start. */
static void check_size(struct linting *job, const struct claim *first, size_t count)
{
    const struct claim *leading = NULL;
    size_t rules = 0;
    for (const struct claim *claim = first; claim < first + count; claim++)
        if (!is_prose(claim) && !rules++)
            leading = claim;
    if (leading && rules > FEW_RULES && !job->graph.links.count)
        WARN(job, "no-links", json_text(leading->rule, "id"),
             "the map has %zu rules and no links; say which come first, depend or override", rules);
    AUTO_COMPILED struct compiled compiled = compile_map(job->map, job->view);
    long tokens = text_tokens(buf_text(&compiled.text), compiled.text.length);
    const struct span *longest = compiled.spans.at;
    VEC_EACH (span, compiled.spans)
        longest = span->end - span->start > longest->end - longest->start ? span : longest;
    if (tokens > COSTLY_TOKENS)
        WARN(job, "costly", span_rule(longest),
             "the map costs about %ld tokens on every turn, and this is its longest rule; cut or "
             "split it",
             tokens);
}

static void check_names(struct findings *findings, struct doc *doc, struct view view)
{
    AUTO_JSON cJSON *warnings = json_array();
    refs_warn_of_names(doc->type, doc_wording(doc, view), warnings);
    JSON_EACH (warning, warnings)
        if (!text_starts(warning->valuestring, "rules:"))
            report(findings, (struct finding){"unknown-name", false, doc}, NULL, "%s",
                   warning->valuestring);
}

static void check_skills(struct findings *findings, struct doc *doc, struct view view)
{
    const cJSON *body = doc_wording(doc, view);
    AUTO_JSON cJSON *warnings = json_array();
    skills_warn(doc->type, body, warnings);
    JSON_EACH (warning, warnings)
        report(findings, (struct finding){"skill", false, doc}, NULL, "%s", warning->valuestring);
    if (json_first(json_get(body, "skills")) && !skills_may_load(doc, view))
        report(findings, (struct finding){"removed-tool", false, doc}, NULL,
               "skills: a policy removes " SKILL_LOADER ", so it is not told of them");
}

struct findings lint_map(struct doc *map, struct view view)
{
    struct linting job = {map, view, graph_of(doc_wording(map, view)),
                          refs_users(map_type->name, map->name, view)};
    add_neighbours(&job);
    size_t first = job.claims.count;
    AUTO_FREE size_t *order = graph_order(&job.graph, NULL);
    for (size_t i = 0; i < job.graph.rules.count; i++)
        add_claim(&job, map, NULL, &job.graph.rules.at[order ? order[i] : i]);

    bool after_preference = false;
    for (size_t i = first; i < job.claims.count; i++) {
        check_rule(&job, &job.claims.at[i], after_preference);
        after_preference = after_preference || job.claims.at[i].kind == RULE_PREFER;
    }
    if (job.claims.count > first)
        check_size(&job, &job.claims.at[first], job.claims.count - first);
    check_names(&job.findings, map, view);

    VEC_EACH (claim, job.claims)
        gist_free(&claim->gist);
    VEC_FREE(job.claims);
    VEC_FREE(job.personas);
    graph_free(&job.graph);
    return job.findings;
}

struct findings lint_document(struct doc *doc, struct view view)
{
    if (doc->type == map_type)
        return lint_map(doc, view);
    struct findings findings = {0};
    check_names(&findings, doc, view);
    check_skills(&findings, doc, view);
    return findings;
}

void findings_free(struct findings *findings)
{
    VEC_EACH (finding, *findings) {
        free(finding->rule);
        free(finding->message);
    }
    VEC_FREE(*findings);
}

cJSON *finding_json(const struct finding *finding, const char *type, const char *name)
{
    cJSON *entry = json_object();
    json_set_text(entry, "severity", finding->error ? "error" : "warning");
    json_set_text(entry, "check", finding->check);
    json_set_text(entry, "type", type);
    json_set_text(entry, "name", name);
    json_set_text(entry, "rule", finding->rule);
    json_set_text(entry, "message", finding->message);
    return entry;
}

void findings_to_json(const struct findings *findings, cJSON *array)
{
    VEC_EACH (finding, *findings)
        json_push(array, finding_json(finding, finding->doc->type->name, finding->doc->name));
}

#include "capabilities/lint/lint.h"

#include "capabilities/lint/likeness.h"
#include "capabilities/policy.h"
#include "capabilities/skills/skills.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/maps/layout.h"

enum { FEW_RULES = 6, COSTLY_TOKENS = 1500, QUOTED_BYTES = 40 };
/* Work, in comparisons of two rules. Reading a rule's text costs some for each byte, too. */
enum { SLICE = 200000, RULE_COST = 100, POLICY_COST = SLICE / 8 };

/* A rule that is switched on. */
struct claim {
    struct doc *map;
    const struct doc *through; /* the persona that loads both maps; NULL for the map's own rules */
    const cJSON *rule;
    enum rule_kind kind;
    struct gist gist;
    bool forbids;
    const struct claim *met; /* the last that was compared with it */
};

/* The claims that have a telling word, or one with the same low bits. */
struct bucket {
    VEC(struct claim *) claims;
};

struct linting {
    struct doc *map;
    struct view view;
    struct graph graph;
    struct users personas;
    VEC(struct claim) claims; /* the other maps' first, then its own in reading order */
    size_t own;               /* the first of its own */
    size_t done;              /* claims that are read and checked */
    bool after_preference;
    struct bucket *buckets;
    size_t bucket_count;
    cJSON *routes; /* by tool, what removes it; "" for nothing */
    long work;     /* in this slice */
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
}

#define WARN(job, check, rule, ...)                                                                \
    report(&(job)->findings, (struct finding){check, false, (job)->map}, rule, __VA_ARGS__)

static void add_claim(struct linting *job, struct doc *map, const struct doc *through,
                      const struct rule *rule)
{
    if (!json_true(rule->json, "off"))
        VEC_PUSH(job->claims, (struct claim){map, through, rule->json, rule->kind});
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

static struct bucket *bucket_of(const struct linting *job, const struct claim *claim, size_t word)
{
    return &job->buckets[claim->gist.words.at[word] % job->bucket_count];
}

/* Against the rules before it, reporting at most the first of each sort. */
static void check_likeness(struct linting *job, const struct claim *claim)
{
    const char *id = json_text(claim->rule, "id");
    const struct claim *twin = NULL, *rival = NULL;
    enum likeness rivalry = UNLIKE;
    for (size_t word = 0; word < gist_telling(&claim->gist); word++) {
        const struct bucket *bucket = bucket_of(job, claim, word);
        job->work += (long)bucket->claims.count;
        VEC_EACH (at, bucket->claims) {
            struct claim *other = *at;
            bool agree = claim->forbids == other->forbids;
            if (other->met == claim || (agree && twin && twin < other))
                continue;
            other->met = claim;
            enum likeness likeness = gist_compare(&claim->gist, &other->gist);
            bool orders = claim->kind != RULE_CONTEXT && other->kind != RULE_CONTEXT;
            bool nearer = likeness > rivalry || (likeness && likeness == rivalry && other < rival);
            if (likeness && agree) {
                twin = other;
            } else if (nearer && orders && !overriding(job, claim, other)) {
                rival = other;
                rivalry = likeness;
            }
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

static char *what_removes(struct linting *job, const struct tool *tool)
{
    job->work += POLICY_COST * (long)(1 + job->personas.count);
    if (!policy_map_keeps(job->map, job->view, tool))
        return xstrdup("this map's own policy or blocks remove");
    VEC_EACH (persona, job->personas) {
        struct caller caller = {.persona = *persona, .view = job->view};
        AUTO_POLICY struct policy policy = policy_of(&caller);
        if (!policy_keeps(&policy, tool))
            return xformat("policy removes for persona \"%s\"", (*persona)->name);
    }
    return xstrdup("");
}

static void check_route(struct linting *job, const char *id, const struct tool *tool)
{
    if (!json_get(job->routes, tool->name)) {
        AUTO_FREE char *cause = what_removes(job, tool);
        json_set_text(job->routes, tool->name, cause);
    }
    const char *cause = json_text(job->routes, tool->name);
    if (*cause)
        WARN(job, "removed-tool", id, "routes to %s, which %s", tool->name, cause);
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

static void check_rule(struct linting *job, const struct claim *claim)
{
    const char *id = json_text(claim->rule, "id");
    if (is_prose(claim))
        return;
    check_likeness(job, claim);
    if (claim->kind != RULE_CONTEXT && text_blank(json_text(claim->rule, "why")))
        WARN(job, "no-reason", id, "has no reason, so a model can only follow it to the letter");
    if (gist_several_sentences(json_text_or(claim->rule, "text", "")))
        WARN(job, "several-sentences", id, "has several sentences; make each a rule of its own");
    if (claim->kind == RULE_NEVER && job->after_preference && !json_get(claim->rule, "layout"))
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

struct linting *lint_begin(struct doc *map, struct view view)
{
    struct linting *job = xmalloc(sizeof *job);
    *job = (struct linting){map, view, graph_of(doc_wording(map, view)),
                            refs_users(map_type->name, map->name, view), .routes = json_object()};
    add_neighbours(job);
    job->own = job->claims.count;
    AUTO_FREE size_t *order = graph_order(&job->graph, NULL);
    for (size_t i = 0; i < job->graph.rules.count; i++)
        add_claim(job, map, NULL, &job->graph.rules.at[order ? order[i] : i]);
    job->bucket_count = 2 * job->claims.count + 1;
    job->buckets = xcalloc(job->bucket_count, sizeof *job->buckets);
    return job;
}

static void take_claim(struct linting *job, struct claim *claim)
{
    const char *text = json_text_or(claim->rule, "text", "");
    job->work += RULE_COST + 2 * (long)strlen(text);
    claim->gist = gist_of(text);
    claim->forbids = claim->kind == RULE_NEVER || claim->gist.negated;
    if (!claim->through) {
        check_rule(job, claim);
        job->after_preference = job->after_preference || claim->kind == RULE_PREFER;
    }
    for (size_t word = 0; word < gist_telling(&claim->gist); word++) {
        struct bucket *bucket = bucket_of(job, claim, word);
        VEC_PUSH(bucket->claims, claim);
    }
}

bool lint_advance(struct linting *job)
{
    for (job->work = 0; job->done < job->claims.count && job->work < SLICE; job->done++)
        take_claim(job, &job->claims.at[job->done]);
    /* On a large map the rest is a slice of its own. */
    if (job->done < job->claims.count || (job->work && RULE_COST * job->done > SLICE))
        return false;
    if (job->claims.count > job->own)
        check_size(job, &job->claims.at[job->own], job->claims.count - job->own);
    check_names(&job->findings, job->map, job->view);
    return true;
}

/* Takes them. */
static struct findings errors_first(struct findings findings)
{
    struct findings sorted = {0};
    for (int errors = 1; errors >= 0; errors--)
        VEC_EACH (finding, findings)
            if (finding->error == errors)
                VEC_PUSH(sorted, *finding);
    VEC_FREE(findings);
    return sorted;
}

struct findings lint_end(struct linting *job)
{
    struct findings findings = errors_first(job->findings);
    VEC_EACH (claim, job->claims)
        gist_free(&claim->gist);
    for (size_t i = 0; i < job->bucket_count; i++)
        VEC_FREE(job->buckets[i].claims);
    free(job->buckets);
    cJSON_Delete(job->routes);
    VEC_FREE(job->claims);
    VEC_FREE(job->personas);
    graph_free(&job->graph);
    free(job);
    return findings;
}

void lint_abandon(struct linting *job)
{
    struct findings unwanted = job ? lint_end(job) : (struct findings){0};
    findings_free(&unwanted);
}

struct findings lint_map(struct doc *map, struct view view)
{
    struct linting *job = lint_begin(map, view);
    while (!lint_advance(job))
        continue;
    return lint_end(job);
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

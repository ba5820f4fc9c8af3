#include "core/chat/compile.h"

#include "core/base/text.h"
#include "core/maps/layout.h"
#include "core/maps/wording.h"
#include "core/projects/project.h"
#include "core/skills/layers.h"
#include "core/skills/skill.h"

#define RULE_PATH "rules/"

const char *const compiled_link_words[LINK_KINDS][2] = {
    [LINK_BEFORE] = {"Do this before", "."},
    [LINK_REQUIRES] = {"This depends on", ", which must be satisfied first."},
    [LINK_OVERRIDES] = {"This overrides", " where they conflict."},
};

const char *span_rule(const struct span *span)
{
    return span->doc && text_starts(span->path, RULE_PATH) ? span->path + strlen(RULE_PATH) : NULL;
}

/* A skill with no document has the path LAYER/NAME. */
struct span_source span_source(const struct span *span)
{
    const struct doc *doc = span->doc;
    if (doc)
        return (struct span_source){doc->type->name, doc->name ? doc->name : "(deleted)",
                                    span->path,
                                    doc->type == skill_type ? layer_names[LAYER_USER] : NULL};
    for (enum layer layer = 0; layer < LAYERS; layer++) {
        size_t length = strlen(layer_names[layer]);
        if (text_starts(span->path, layer_names[layer]) && span->path[length] == '/')
            return (struct span_source){skill_type->name, span->path + length + 1, "description",
                                        layer_names[layer]};
    }
    return (struct span_source){"briefing", span->path, ""};
}

void compiled_free(struct compiled *compiled)
{
    VEC_EACH (span, compiled->spans)
        free(span->path);
    VEC_FREE(compiled->spans);
    buf_free(&compiled->text);
}

static void open_span(struct compiled *out, struct doc *doc, const char *path, bool new_section)
{
    if (new_section && out->text.length)
        buf_char(&out->text, '\n');
    VEC_PUSH(out->spans, (struct span){out->text.length, out->text.length, doc, xstrdup(path)});
}

static void close_span(struct compiled *out)
{
    if (out->text.length && out->text.data[out->text.length - 1] != '\n')
        buf_char(&out->text, '\n');
    VEC_LAST(out->spans).end = out->text.length;
}

static void put_tools(struct buf *out, const char *lead, const cJSON *tools)
{
    if (!json_first(tools))
        return;
    buf_format(out, "\n   %s", lead);
    json_join(out, tools, ", ");
    buf_char(out, '.');
}

static int by_number(const void *a, const void *b)
{
    size_t x = *(const size_t *)a, y = *(const size_t *)b;
    return (x > y) - (x < y);
}

/* `numbers` has each rule's number in the text, or 0 for one that is left out. */
static void put_links(struct buf *out, const struct graph *graph, size_t rule,
                      const size_t *numbers)
{
    VEC(size_t) targets = {0};
    for (unsigned kind = 0; kind < LINK_KINDS; kind++) {
        targets.count = 0;
        VEC_EACH (at, graph->rules.at[rule].links) {
            const struct graph_link *link = &graph->links.at[*at];
            if (link->from == rule && link->kind == kind && numbers[link->to])
                VEC_PUSH(targets, numbers[link->to]);
        }
        if (!targets.count)
            continue;
        VEC_SORT(targets, by_number);
        buf_format(out, "\n   %s rule%s", compiled_link_words[kind][0], plural(targets.count));
        for (size_t i = 0; i < targets.count; i++)
            buf_format(out, "%s %zu",
                       !i                      ? ""
                       : i + 1 < targets.count ? ","
                                               : " and",
                       targets.at[i]);
        buf_put(out, compiled_link_words[kind][1]);
    }
    VEC_FREE(targets);
}

/* "NEVER: Don't push" would say the opposite, and an imported rule needs no word twice. */
static const char *label_of(const struct rule *rule)
{
    const char *text = json_text_or(rule->json, "text", "");
    bool plain = json_get(rule->json, "layout")
                     ? rule->kind == RULE_CONTEXT || wording_kind(text) == rule->kind ||
                           (rule->kind == RULE_PREFER && wording_hedges(text))
                     : rule->kind == RULE_NEVER && wording_kind(text) == RULE_NEVER;
    return plain ? NULL : rule_kind_labels[rule->kind];
}

/* An imported rule keeps its own bullet, unless a link needs a number to refer to. */
static bool is_numbered(const struct rule *rule)
{
    return !json_get(rule->json, "layout") || rule->links.count;
}

static void put_rule(struct buf *out, const struct graph *graph, size_t at, const size_t *numbers)
{
    const struct rule *rule = &graph->rules.at[at];
    if (numbers[at]) {
        buf_format(out, "%zu. ", numbers[at]);
        layout_put_words(out, rule->json, label_of(rule), "\nWhy: ", strlen("1. "));
    } else {
        layout_put(out, rule->json, label_of(rule));
    }
    put_tools(out, COMPILED_TOOLS, json_get(rule->json, "tools"));
    put_tools(out, COMPILED_BLOCKS, json_get(rule->json, "blocks"));
    put_links(out, graph, at, numbers);
}

static void put_title(struct compiled *out, struct doc *map, const cJSON *body)
{
    open_span(out, map, "name", true);
    buf_format(&out->text, COMPILED_TITLE "%s", json_text_or(body, "name", ""));
    close_span(out);
    if (!json_first(json_get(body, "applies_to")))
        return;
    open_span(out, map, "applies_to", false);
    buf_put(&out->text, COMPILED_SCOPE);
    json_join(&out->text, json_get(body, "applies_to"), ", ");
    close_span(out);
}

static void add_map(struct compiled *out, struct doc *map, struct view view)
{
    const cJSON *body = doc_wording(map, view), *previous = NULL;
    AUTO_GRAPH struct graph graph = graph_of(body);
    AUTO_FREE size_t *order = graph_order(&graph, NULL);
    AUTO_FREE size_t *numbers = xcalloc(graph.rules.count, sizeof *numbers);
    VEC(size_t) shown = {0};
    size_t count = 0;
    for (size_t i = 0; i < graph.rules.count; i++) {
        size_t at = order ? order[i] : i;
        const struct rule *rule = &graph.rules.at[at];
        bool ablated = map == view.off_map && text_same(rule->id, view.off_rule);
        if (json_true(rule->json, "off") || ablated)
            continue;
        numbers[at] = is_numbered(rule) ? ++count : 0;
        VEC_PUSH(shown, at);
    }
    if (shown.count)
        put_title(out, map, body);
    AUTO_BUF struct buf path = {0};
    VEC_EACH (at, shown) {
        const struct rule *rule = &graph.rules.at[*at];
        buf_cut(&path, 0);
        buf_put(&path, RULE_PATH);
        buf_put(&path, rule->id);
        open_span(out, map, path.data, layout_gap(previous, rule->json) > 0);
        put_rule(&out->text, &graph, *at, numbers);
        close_span(out);
        previous = rule->json;
    }
    VEC_FREE(shown);
}

struct compiled compile_map(struct doc *map, struct view view)
{
    struct compiled out = {0};
    add_map(&out, map, view);
    return out;
}

static void add_once(struct users *maps, struct doc *map)
{
    VEC_EACH (known, *maps)
        if (*known == map)
            return;
    if (map)
        VEC_PUSH(*maps, map);
}

/* Borrowed. Every card of the deck asks, twice. */
static struct users screen_bound(struct view view)
{
    static struct users bound;
    static unsigned long found_for;
    docs_of(map_type); /* so that a change to any map is counted */
    unsigned long stamp = 2 * (docs_version() + 1) + view.drafts;
    if (stamp != found_for) {
        VEC_FREE(bound);
        bound = refs_users("surface", NULL, view);
        found_for = stamp;
    }
    return bound;
}

struct users compile_active_maps(const cJSON *persona, struct view view, const cJSON *pages)
{
    struct users maps = {0};
    JSON_EACH (name, json_get(persona, "maps"))
        add_once(&maps, doc_find(map_type, name->valuestring, NULL));
    struct users bound = json_first(pages) ? screen_bound(view) : (struct users){0};
    VEC_EACH (map, bound)
        JSON_EACH (surface, json_get(doc_authority(*map, view), "surfaces"))
            if ((*map)->approved && json_find_by(pages, "surface", surface->valuestring))
                add_once(&maps, *map);
    return maps;
}

/* On one line, so that no description can pass for another skill or for a heading. */
static void put_skill(struct buf *out, const struct skill *skill)
{
    static const char space[] = " \t\r\n\v\f";
    const char *at = skill_is_on_request(skill->body)
                         ? "Only when you are asked for it by name."
                         : json_text_or(skill->body, "description", "");
    buf_format(out, "- %s%s", skill->name, text_blank(at) ? "" : ":");
    for (size_t length; *(at += strspn(at, space)); at += length) {
        buf_char(out, ' ');
        buf_add(out, at, length = strcspn(at, space));
    }
}

static void add_skills(struct compiled *out, struct doc *persona, struct view view)
{
    const struct skills_host *host = skills_host();
    AUTO_SKILLS struct skills skills = skills_bound(view, doc_authority(persona, view));
    if (!skills.count || !host || !host->may_load(persona, view))
        return;
    open_span(out, persona, "skills", true);
    buf_format(&out->text, "# Skills\nWhen a task suits one of these, read it with %s first.",
               host->loader);
    close_span(out);
    VEC_EACH (skill, skills) {
        bool own = skill->layer == LAYER_USER;
        AUTO_FREE char *place = xformat("%s/%s", layer_names[skill->layer], skill->name);
        open_span(out, own ? skill->doc : NULL, own ? "description" : place, false);
        put_skill(&out->text, skill);
        close_span(out);
    }
}

static void add_project(struct compiled *out, struct view view)
{
    const char *memory = json_text(doc_wording(view.project, view), "memory");
    if (!text_blank(memory)) {
        open_span(out, view.project, "memory", true);
        buf_format(&out->text, "# Project MEMORY\n%s", memory);
        close_span(out);
    }
    AUTO_INSTRUCTIONS struct instructions instructions = project_instructions(view);
    if (text_blank(instructions.text.data) && !instructions.problem)
        return;
    open_span(out, view.project, PROJECT_INSTRUCTIONS, true);
    buf_format(&out->text, "# The project's " PROJECT_INSTRUCTIONS "\n%s",
               buf_text(&instructions.text));
    close_span(out);
    if (instructions.problem)
        buf_format(&out->text, "[%s]", instructions.problem);
    close_span(out);
}

static struct compiled compile(struct doc *persona, struct view view, const cJSON *pages,
                               bool with_skills)
{
    struct compiled out = {0};
    const cJSON *body = persona ? doc_wording(persona, view) : NULL;
    if (view.project)
        add_project(&out, view);
    if (!text_blank(json_text(body, "prompt"))) {
        open_span(&out, persona, "prompt", true);
        /* Or it would read as more of the project's text. */
        buf_put(&out.text, out.text.length ? "# Your role\n" : "");
        buf_put(&out.text, json_text(body, "prompt"));
        close_span(&out);
    }
    struct users maps = compile_active_maps(body, view, pages);
    VEC_EACH (map, maps)
        add_map(&out, *map, view);
    VEC_FREE(maps);
    if (with_skills)
        add_skills(&out, persona, view);
    JSON_EACH (page, pages) {
        const char *surface = json_text_or(page, "surface", "");
        if (!json_text(page, "briefing"))
            continue;
        open_span(&out, NULL, surface, true);
        buf_format(&out.text, "# Open panel: %s\n%s", surface, json_text(page, "briefing"));
        close_span(&out);
    }
    return out;
}

struct compiled compile_persona(struct doc *persona, struct view view, const cJSON *pages)
{
    return compile(persona, view, pages, true);
}

struct compiled compile_without_skills(struct doc *persona, struct view view, const cJSON *pages)
{
    return compile(persona, view, pages, false);
}

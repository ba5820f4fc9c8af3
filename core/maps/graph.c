#include "core/maps/graph.h"

#include "core/base/text.h"

const char *const rule_kind_names[] = {"never", "must", "prefer", "context"};
const char *const rule_kind_labels[] = {"NEVER", "MUST", "PREFER", "CONTEXT"};
const char *const link_kind_names[] = {"before", "requires", "overrides"};
const char *const link_kind_reverses[] = {"after", "required by", "overridden by"};

static unsigned kind_of(const cJSON *item, const char *const *names, unsigned count)
{
    const char *name = json_text(item, "kind");
    unsigned kind = 0;
    while (kind + 1 < count && !(name && *name == *names[kind] && text_same(names[kind], name)))
        kind++;
    return kind;
}

static void add_link(struct graph *graph, const cJSON *json)
{
    ssize_t from = index_find(&graph->by_id, json_text(json, "from"));
    ssize_t to = index_find(&graph->by_id, json_text(json, "to"));
    if (from < 0 || to < 0 || !graph->rules.at)
        return;
    enum link_kind kind = kind_of(json, link_kind_names, LINK_KINDS);
    bool backwards = kind == LINK_REQUIRES;
    graph->rules.at[from].links.count++;
    graph->rules.at[to].links.count++;
    VEC_PUSH(graph->links,
             (struct graph_link){kind, (size_t)from, (size_t)to, (size_t)(backwards ? to : from),
                                 (size_t)(backwards ? from : to), json});
}

/* Shares one allocation out among the rules, whose links are counted already. */
static void list_ends(struct graph *graph)
{
    size_t *next = graph->ends = xcalloc(2 * graph->links.count, sizeof *next);
    VEC_EACH (rule, graph->rules) {
        rule->links.at = next;
        next += rule->links.count;
        rule->links.count = 0;
    }
    for (size_t i = 0; graph->rules.at && i < graph->links.count; i++) {
        struct rule *from = &graph->rules.at[graph->links.at[i].from];
        struct rule *to = &graph->rules.at[graph->links.at[i].to];
        from->links.at[from->links.count++] = i;
        to->links.at[to->links.count++] = i;
    }
}

struct graph graph_of(const cJSON *map)
{
    struct graph graph = {0};
    JSON_EACH (json, json_get(map, "rules")) {
        const char *id = json_text_or(json, "id", "");
        index_add(&graph.by_id, id, graph.rules.count);
        VEC_PUSH(graph.rules, (struct rule){json, id, kind_of(json, rule_kind_names, RULE_KINDS)});
    }
    JSON_EACH (json, json_get(map, "links"))
        add_link(&graph, json);
    list_ends(&graph);
    return graph;
}

void graph_free(struct graph *graph)
{
    free(graph->ends);
    graph->ends = NULL;
    VEC_FREE(graph->rules);
    VEC_FREE(graph->links);
    index_free(&graph->by_id);
}

enum visit { UNSEEN, ENTERED, PLACED };

struct walk {
    const struct graph *graph;
    enum visit *visits;
    size_t *order, placed;
    struct buf *cycle;
    ssize_t cycle_start;                    /* while unwinding through a cycle; otherwise -1 */
    VEC(const struct graph_link *) waiting; /* for each rule entered, the links to follow from it */
};

static void spell_link(struct walk *walk, const struct graph_link *link)
{
    if (walk->cycle_start < 0 || !walk->cycle)
        return;
    buf_join(walk->cycle, ", ", walk->graph->rules.at[link->from].id);
    buf_format(walk->cycle, " %s %s", link_kind_names[link->kind],
               walk->graph->rules.at[link->to].id);
    if ((size_t)walk->cycle_start == link->second)
        walk->cycle_start = -1;
}

static int by_first(const void *a, const void *b)
{
    const struct graph_link *x = *(const struct graph_link *const *)a;
    const struct graph_link *y = *(const struct graph_link *const *)b;
    return x->first != y->first ? (x->first > y->first) - (x->first < y->first) : (x > y) - (x < y);
}

static bool place(struct walk *walk, size_t rule)
{
    if (walk->visits[rule] == ENTERED)
        walk->cycle_start = (ssize_t)rule;
    if (walk->visits[rule] != UNSEEN)
        return walk->visits[rule] == PLACED;
    walk->visits[rule] = ENTERED;
    /* Earliest listed first, so that the order of the links does not matter. */
    size_t start = walk->waiting.count;
    VEC_EACH (at, walk->graph->rules.at[rule].links) {
        const struct graph_link *link = &walk->graph->links.at[*at];
        if (link->second == rule && walk->visits[link->first] != PLACED)
            VEC_PUSH(walk->waiting, link);
    }
    if (walk->waiting.count > start + 1)
        qsort(walk->waiting.at + start, walk->waiting.count - start, VEC_SIZE(walk->waiting),
              by_first);
    for (size_t i = start; i < walk->waiting.count; i++) {
        const struct graph_link *link = walk->waiting.at[i];
        if (!place(walk, link->first)) {
            spell_link(walk, link);
            return false;
        }
    }
    walk->waiting.count = start;
    walk->visits[rule] = PLACED;
    walk->order[walk->placed++] = rule;
    return true;
}

size_t *graph_order(const struct graph *graph, struct buf *cycle)
{
    AUTO_FREE enum visit *visits = xcalloc(graph->rules.count, sizeof *visits);
    struct walk walk = {graph, visits, xcalloc(graph->rules.count, sizeof(size_t)), 0, cycle, -1};
    bool acyclic = true;
    for (size_t rule = 0; acyclic && rule < graph->rules.count; rule++)
        acyclic = place(&walk, rule);
    VEC_FREE(walk.waiting);
    if (!acyclic)
        free(walk.order);
    return acyclic ? walk.order : NULL;
}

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
    while (kind + 1 < count && !text_same(names[kind], name))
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
    ssize_t cycle_start; /* while unwinding through a cycle; otherwise -1 */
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

static bool place(struct walk *walk, size_t rule)
{
    if (walk->visits[rule] == ENTERED)
        walk->cycle_start = (ssize_t)rule;
    if (walk->visits[rule] != UNSEEN)
        return walk->visits[rule] == PLACED;
    walk->visits[rule] = ENTERED;
    /* Earliest listed first, so that the order of the links does not matter. */
    for (;;) {
        const struct graph_link *next = NULL;
        VEC_EACH (at, walk->graph->rules.at[rule].links) {
            const struct graph_link *link = &walk->graph->links.at[*at];
            if (link->second == rule && walk->visits[link->first] != PLACED &&
                (!next || link->first < next->first))
                next = link;
        }
        if (!next)
            break;
        if (!place(walk, next->first)) {
            spell_link(walk, next);
            return false;
        }
    }
    walk->visits[rule] = PLACED;
    walk->order[walk->placed++] = rule;
    return true;
}

size_t *graph_order(const struct graph *graph, struct buf *cycle)
{
    AUTO_FREE enum visit *visits = xcalloc(graph->rules.count, sizeof *visits);
    struct walk walk = {graph, visits, xcalloc(graph->rules.count, sizeof(size_t)), 0, cycle, -1};
    for (size_t rule = 0; rule < graph->rules.count; rule++) {
        if (!place(&walk, rule)) {
            free(walk.order);
            return NULL;
        }
    }
    return walk.order;
}

#include "panels/map/layers.h"

#include <limits.h>

#include "panels/map/channel.h"
#include "panels/map/sort.h"

/* A card, or one row kept free for a link that passes this layer by. */
struct node {
    size_t id; /* a rule; or, when passing, a link */
    bool passing;
    long pull;     /* the mean row of what leads to it */
    size_t inputs; /* how many do */
    size_t outputs;
    int y, height;
    size_t used_in, used_out;
};

struct column {
    struct node *at;
    size_t count, room;
};

/* A link on its way across one gap. */
struct hop {
    size_t link;
    size_t from, to; /* nodes in the columns on either side */
    struct crossing crossing;
};

struct hops {
    struct hop *at;
    size_t count, room;
};

struct arranging {
    const struct graph *graph;
    const int *layers;
    struct card_shape shape;
    struct layout *layout;
    size_t *of_rule, *of_link; /* their nodes in the column being ordered */
    struct point size;
};

int *layers_assign(const struct graph *graph)
{
    int *layers = xcalloc(graph->rules.count, sizeof *layers);
    AUTO_FREE size_t *order = graph_order(graph, NULL);
    for (size_t i = 0; i < graph->rules.count; i++)
        VEC_EACH (at, graph->rules.at[order[i]].links)
            if (graph->links.at[*at].second == order[i])
                layers[order[i]] = MAX(layers[order[i]], layers[graph->links.at[*at].first] + 1);
    /* A rule with more links out than in moves up to what it leads to, which shortens wires. */
    for (size_t i = graph->rules.count; i--;) {
        int latest = INT_MAX, balance = 0;
        VEC_EACH (at, graph->rules.at[order[i]].links) {
            const struct graph_link *link = &graph->links.at[*at];
            balance += link->first == order[i] ? 1 : -1;
            if (link->first == order[i])
                latest = MIN(latest, layers[link->second] - 1);
        }
        if (balance > 0)
            layers[order[i]] = latest;
    }
    return layers;
}

static struct node card_node(const struct arranging *job, size_t rule)
{
    struct node node = {rule};
    VEC_EACH (at, job->graph->rules.at[rule].links)
        *(job->graph->links.at[*at].first == rule ? &node.outputs : &node.inputs) += 1;
    node.height =
        MAX(job->shape.height, (int)MAX(node.inputs, node.outputs) + 2 * job->shape.border);
    return node;
}

static int port(const struct arranging *job, const struct node *node, size_t index)
{
    return node->y + (node->passing ? 0 : job->shape.border) + (int)index;
}

static int by_pull(const void *a, const void *b)
{
    const struct node *x = a, *y = b;
    if (x->pull != y->pull)
        return x->pull < y->pull ? -1 : 1;
    return x->passing != y->passing ? x->passing - y->passing : (x->id > y->id) - (x->id < y->id);
}

/* They come in the order of where they leave from, and keep that among those to one node. */
static void sort_by_target(struct hops *hops, const struct column *next)
{
    AUTO_FREE size_t *places = xcalloc(next->count + 1, sizeof *places);
    for (size_t i = 0; i < next->count; i++)
        places[i + 1] = places[i] + next->at[i].inputs;
    AUTO_FREE struct hop *unsorted = hops->at;
    hops->at = xmalloc(hops->room * sizeof *hops->at);
    for (size_t i = 0; i < hops->count; i++)
        hops->at[places[unsorted[i].to]++] = unsorted[i];
}

static struct hops leaving(const struct arranging *job, const struct column *column)
{
    struct hops hops = {0};
    VEC_EACH (node, *column)
        hops.room += node->outputs;
    hops.at = xmalloc(hops.room * sizeof *hops.at);
    for (size_t from = 0; from < column->count; from++) {
        const struct node *node = &column->at[from];
        if (node->passing) {
            hops.at[hops.count++] = (struct hop){node->id, from};
            continue;
        }
        VEC_EACH (link, job->graph->rules.at[node->id].links)
            if (job->graph->links.at[*link].first == node->id)
                hops.at[hops.count++] = (struct hop){*link, from};
    }
    return hops;
}

static void index_column(const struct column *column, size_t *of_rule, size_t *of_link)
{
    for (size_t i = 0; i < column->count; i++)
        (column->at[i].passing ? of_link : of_rule)[column->at[i].id] = i;
}

/* Adds the passing links to `next`, sorts it to follow `last`, and points each hop into it. */
static void order_column(const struct arranging *job, const struct column *last,
                         struct column *next, int layer, struct hops *hops)
{
    size_t *of_rule = job->of_rule, *of_link = job->of_link;
    next->room = next->count + hops->count;
    next->at = xrealloc(next->at, next->room * sizeof *next->at);
    index_column(next, of_rule, of_link);
    VEC_EACH (hop, *hops) {
        size_t target = job->graph->links.at[hop->link].second;
        long row = last->at[hop->from].y;
        if (job->layers[target] == layer)
            next->at[of_rule[target]].pull += row;
        else
            next->at[next->count++] = (struct node){hop->link, true, row, 1, 1, .height = 1};
    }
    VEC_EACH (node, *next)
        if (node->inputs != 1)
            node->pull = node->inputs ? node->pull / (long)node->inputs : LONG_MAX;
    SORT_FEW(next->at, next->count, by_pull);
    index_column(next, of_rule, of_link);
    VEC_EACH (hop, *hops) {
        size_t target = job->graph->links.at[hop->link].second;
        hop->to = job->layers[target] == layer ? of_rule[target] : of_link[hop->link];
    }
    sort_by_target(hops, next);
}

/* Each node goes level with its first link, or as soon below that as there is room. */
static void stack_column(struct arranging *job, struct column *last, struct column *next,
                         struct hops *hops)
{
    size_t at = 0;
    int free_row = 0;
    for (size_t i = 0; i < next->count; i++) {
        struct node *node = &next->at[i];
        node->y = free_row;
        for (; at < hops->count && hops->at[at].to == i; at++) {
            struct hop *hop = &hops->at[at];
            struct node *source = &last->at[hop->from];
            hop->crossing.from = port(job, source, source->used_out++);
            if (!node->used_in)
                node->y += MAX(hop->crossing.from - port(job, node, 0), 0);
            hop->crossing.to = port(job, node, node->used_in++);
        }
        free_row = node->y + node->height;
    }
    job->size.y = MAX(job->size.y, free_row);
}

static void lay_wires(struct arranging *job, const struct column *last, const struct column *next,
                      const struct hops *hops)
{
    AUTO_FREE struct crossing *crossings = xmalloc(hops->count * sizeof *crossings);
    for (size_t i = 0; i < hops->count; i++) {
        const struct hop *hop = &hops->at[i];
        crossings[i] = hop->crossing;
        crossings[i].wire = &job->layout->wires[hop->link];
        if (!last->at[hop->from].passing)
            wire_add(crossings[i].wire, job->size.x, hop->crossing.from);
    }
    job->size.x += channel_route(crossings, hops->count, job->size.x, &job->size.y);
    for (size_t i = 0; i < hops->count; i++)
        if (!next->at[hops->at[i].to].passing)
            wire_add(crossings[i].wire, job->size.x - 1, crossings[i].to);
}

bool layers_cover(const struct rect *cards, const struct sight *sight, struct point size)
{
    for (size_t i = 0; i < COUNT(sight->rules); i++) {
        struct rect card = cards[sight->rules[i]];
        if (!card.width || card.x + sight->reach.x >= size.x || card.y + sight->reach.y >= size.y)
            return false;
    }
    return true;
}

struct point layers_arrange(const struct graph *graph, const struct group *group, const int *layers,
                            struct card_shape shape, const struct sight *sight,
                            struct layout *layout)
{
    AUTO_FREE size_t *of_rule = xmalloc(graph->rules.count * sizeof *of_rule);
    AUTO_FREE size_t *of_link = xmalloc(graph->links.count * sizeof *of_link);
    struct arranging job = {graph, layers, shape, layout, of_rule, of_link};
    int first = INT_MAX, end = 0;
    VEC_EACH (rule, *group) {
        first = MIN(first, layers[*rule]);
        end = MAX(end, layers[*rule] + 1);
    }
    AUTO_FREE struct column *columns = xcalloc((size_t)(end - first) + 1, sizeof *columns);
    VEC_EACH (rule, *group)
        VEC_PUSH(columns[layers[*rule] - first + 1], card_node(&job, *rule));

    for (int layer = first; layer < end && !layout->partial; layer++) {
        struct column *last = &columns[layer - first], *next = last + 1;
        struct hops hops = leaving(&job, last);
        order_column(&job, last, next, layer, &hops);
        stack_column(&job, last, next, &hops);
        if (hops.count)
            lay_wires(&job, last, next, &hops);
        VEC_EACH (node, *next)
            if (!node->passing)
                layout->cards[node->id] =
                    (struct rect){job.size.x, node->y, shape.width, node->height};
        job.size.x += shape.width;
        VEC_FREE(hops);
        layout->partial = sight && layer + 1 < end && layers_cover(layout->cards, sight, job.size);
        VEC_EACH (node, *next)
            if (layout->partial && node->passing)
                wire_add(&layout->wires[node->id], job.size.x, node->y);
    }
    for (int i = 0; i <= end - first; i++)
        VEC_FREE(columns[i]);
    return job.size;
}

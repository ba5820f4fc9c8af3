#include "panels/map/layout.h"

#include <limits.h>

#include "core/maps/layout.h"
#include "panels/map/layers.h"

enum { GAP = 1 };

/* What comes after a tall group fills the room to its right before it starts a new shelf. */
struct flow {
    int width, line; /* a line is as tall as one card */
    int top, bottom; /* of this shelf */
    int left;        /* of its free part */
    struct point next;
};

static struct point flow_place(struct flow *flow, struct point size)
{
    if (flow->next.x + size.x > flow->width)
        flow->next = (struct point){flow->left, flow->next.y + flow->line};
    bool fits = flow->next.x + size.x <= flow->width &&
                (flow->next.y == flow->top || flow->next.y + size.y <= flow->bottom);
    if (!fits) {
        flow->top = flow->bottom;
        flow->left = 0;
        flow->next = (struct point){0, flow->top};
    }
    struct point place = flow->next;
    flow->next.x += size.x + GAP;
    flow->left = size.y > flow->line ? flow->next.x : flow->left;
    flow->bottom = MAX(flow->bottom, place.y + size.y);
    return place;
}

/* Across the whole width, below all that is placed. What follows starts a new shelf. */
static struct rect flow_line(struct flow *flow)
{
    struct rect line = {0, flow->bottom, flow->width, 1};
    flow->top = ++flow->bottom;
    flow->left = 0;
    flow->next = (struct point){0, flow->top};
    return line;
}

bool layout_is_line(const struct rule *rule)
{
    return rule->kind == RULE_CONTEXT && !rule->links.count && layout_is_prose(rule->json);
}

/* Gathers every rule that links lead to from the one already in `group`. */
static void gather(const struct graph *graph, struct group *group, bool *taken)
{
    for (size_t i = 0; i < group->count; i++) {
        size_t rule = group->at[i];
        VEC_EACH (at, graph->rules.at[rule].links) {
            const struct graph_link *link = &graph->links.at[*at];
            size_t other = link->from == rule ? link->to : link->from;
            if (!taken[other])
                VEC_PUSH(*group, other);
            taken[other] = true;
        }
    }
}

static void shift(struct layout *layout, const struct graph *graph, size_t rule, struct point by)
{
    layout->cards[rule].x += by.x;
    layout->cards[rule].y += by.y;
    if (!by.x && !by.y)
        return;
    VEC_EACH (at, graph->rules.at[rule].links) {
        if (graph->links.at[*at].first != rule)
            continue;
        VEC_EACH (corner, layout->wires[*at])
            *corner = (struct point){corner->x + by.x, corner->y + by.y};
    }
}

/* Its two ends, and in each gap two corners, or four with a detour. */
static size_t most_corners(const struct graph_link *link, const int *layers)
{
    return 2 + 4 * (size_t)(layers[link->second] - layers[link->first]);
}

static void make_room_for_wires(struct layout *layout, const struct graph *graph, const int *layers)
{
    size_t total = 0;
    VEC_EACH (link, graph->links)
        total += most_corners(link, layers);
    struct point *next = layout->corners = xmalloc(total * sizeof *next);
    for (size_t i = 0; i < graph->links.count; i++) {
        layout->wires[i].at = next;
        next += most_corners(&graph->links.at[i], layers);
    }
}

struct layout layout_around(const struct graph *graph, struct card_shape shape, int width,
                            const struct sight *sight)
{
    struct layout layout = {xcalloc(graph->rules.count, sizeof(struct rect)),
                            xcalloc(graph->rules.count, sizeof(struct point)),
                            xcalloc(graph->links.count, sizeof(struct wire)),
                            NULL,
                            graph->rules.count,
                            graph->links.count};
    AUTO_FREE int *layers = layers_assign(graph);
    make_room_for_wires(&layout, graph, layers);
    AUTO_FREE bool *taken = xcalloc(graph->rules.count, sizeof *taken);
    struct flow flow = {width, shape.height};
    struct group group = {0};
    for (size_t rule = 0; rule < graph->rules.count && !layout.partial; rule++) {
        if (taken[rule])
            continue;
        if (layout_is_line(&graph->rules.at[rule])) {
            layout.cards[rule] = flow_line(&flow);
            layout.groups[rule] = (struct point){0, layout.cards[rule].y};
            layout.width = MAX(layout.width, width);
            continue;
        }
        taken[rule] = true;
        group.count = 0;
        VEC_PUSH(group, rule);
        /* A group that covers the sight is wider than the flow, so its place needs no more of it.
         */
        bool ahead = sight && sight->reach.x >= width && !layout.cards[sight->rules[0]].width &&
                     !layout.cards[sight->rules[1]].width;
        gather(graph, &group, taken);
        struct point size = {shape.width, shape.height};
        if (group.count > 1)
            size = layers_arrange(graph, &group, layers, shape, ahead ? sight : NULL, &layout);
        else
            layout.cards[rule] = (struct rect){0, 0, size.x, size.y};
        struct point place = flow_place(&flow, size);
        VEC_EACH (member, group) {
            shift(&layout, graph, *member, place);
            layout.groups[*member] = place;
        }
        layout.width = MAX(layout.width, place.x + size.x);
        layout.known = (struct point){place.x + size.x, place.y + size.y};
    }
    layout.height = flow.bottom;
    VEC_FREE(group);
    return layout;
}

struct layout layout_map(const struct graph *graph, struct card_shape shape, int width)
{
    return layout_around(graph, shape, width, NULL);
}

bool layout_covers(const struct layout *layout, const struct sight *sight)
{
    return !layout->partial || layers_cover(layout->cards, sight, layout->known);
}

void layout_free(struct layout *layout)
{
    free(layout->corners);
    free(layout->cards);
    free(layout->groups);
    free(layout->wires);
    *layout = (struct layout){0};
}

/* The room between two stretches of one axis: negative when they overlap. */
static long apart(int start, int length, int other_start, int other_length)
{
    return MAX(other_start - start - length, start - other_start - other_length);
}

/* What a step between two cards costs: the first field in which two differ decides. */
struct cost {
    long leaving, distance, aside, offset;
};

static bool cheaper(struct cost a, struct cost b)
{
    return a.leaving != b.leaving     ? a.leaving < b.leaving
           : a.distance != b.distance ? a.distance < b.distance
           : a.aside != b.aside       ? a.aside < b.aside
                                      : a.offset < b.offset;
}

/*
 * Within a group, steps go along a layer or to the next one, so that no card is passed over
 * from every side. Beyond it, up and down go to the nearest row for the same reason.
 */
size_t layout_neighbour(const struct layout *layout, size_t from, int dx, int dy)
{
    /* A row is about as long as two columns are wide. Straying sideways costs extra. */
    enum { ROW = 2, STRAY = 3 };
    struct rect here = layout->cards[from];
    struct point home = layout->groups[from];
    size_t best = from;
    struct cost least = {LONG_MAX};
    for (size_t i = 0; i < layout->card_count; i++) {
        struct rect card = layout->cards[i];
        long across = apart(here.x, here.width, card.x, card.width);
        long down = ROW * apart(here.y, here.height, card.y, card.height);
        long ahead = dx ? across : down, aside = dx ? down : across;
        if (ahead < 0 || (card.x - here.x) * dx + (card.y - here.y) * dy <= 0)
            continue;
        bool leaving = layout->groups[i].x != home.x || layout->groups[i].y != home.y ||
                       (dy && card.x != here.x);
        bool level = aside < 0 || card.y == home.y;
        long stray = dx && leaving && !level ? STRAY * (aside + here.width) : 0;
        struct cost cost = {leaving, ahead + stray, MAX(aside, -1),
                            abs(dx ? card.y - here.y : card.x - here.x)};
        if (cheaper(cost, least)) {
            least = cost;
            best = i;
        }
    }
    return best;
}

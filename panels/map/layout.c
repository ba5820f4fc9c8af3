#include "panels/map/layout.h"

#include <limits.h>

#include "panels/map/layers.h"

enum { GAP = 1 };

/* Unlinked cards fill the room to the right of the last group before they start a new shelf. */
struct flow {
    int width;
    int top, bottom; /* of this shelf */
    int left;        /* of its free part */
    struct point next;
};

static struct point flow_place(struct flow *flow, struct point size, bool group)
{
    if (flow->next.x + size.x > flow->width && !group)
        flow->next = (struct point){flow->left, flow->next.y + size.y};
    bool fits = flow->next.x + size.x <= flow->width &&
                (flow->next.y == flow->top || (!group && flow->next.y + size.y <= flow->bottom));
    if (!fits) {
        flow->top = flow->bottom;
        flow->left = 0;
        flow->next = (struct point){0, flow->top};
    }
    struct point place = flow->next;
    flow->next.x += size.x + GAP;
    flow->left = group ? flow->next.x : flow->left;
    flow->bottom = MAX(flow->bottom, place.y + size.y);
    return place;
}

/* Gathers every rule that links lead to from the one already in `group`. */
static void gather(const struct graph *graph, struct group *group, bool *taken)
{
    for (size_t i = 0; i < group->count; i++) {
        size_t rule = group->at[i];
        VEC_EACH (at, graph->rules.at[rule].links) {
            const struct link *link = &graph->links.at[*at];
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
    VEC_EACH (at, graph->rules.at[rule].links) {
        if (graph->links.at[*at].first != rule)
            continue;
        VEC_EACH (corner, layout->wires[*at])
            *corner = (struct point){corner->x + by.x, corner->y + by.y};
    }
}

struct layout layout_map(const struct graph *graph, struct card_shape shape, int width)
{
    struct layout layout = {xcalloc(graph->rules.count, sizeof(struct rect)),
                            xcalloc(graph->links.count, sizeof(struct wire)), graph->rules.count,
                            graph->links.count};
    AUTO_FREE int *layers = layers_assign(graph);
    AUTO_FREE bool *taken = xcalloc(graph->rules.count, sizeof *taken);
    struct flow flow = {width};
    struct group group = {0};
    for (size_t rule = 0; rule < graph->rules.count; rule++) {
        if (taken[rule])
            continue;
        taken[rule] = true;
        group.count = 0;
        VEC_PUSH(group, rule);
        gather(graph, &group, taken);
        struct point size = layers_arrange(graph, &group, layers, shape, &layout);
        struct point place = flow_place(&flow, size, group.count > 1);
        VEC_EACH (member, group)
            shift(&layout, graph, *member, place);
        layout.width = MAX(layout.width, place.x + size.x);
    }
    layout.height = flow.bottom;
    VEC_FREE(group);
    return layout;
}

void layout_free(struct layout *layout)
{
    for (size_t i = 0; i < layout->wire_count; i++)
        VEC_FREE(layout->wires[i]);
    free(layout->cards);
    free(layout->wires);
    *layout = (struct layout){0};
}

/* The room between two stretches of one axis: negative when they overlap. */
static long apart(int start, int length, int other_start, int other_length)
{
    return MAX(other_start - start - length, start - other_start - other_length);
}

size_t layout_neighbour(const struct layout *layout, size_t from, int dx, int dy)
{
    /* A row is about as long as two columns are wide. Straying sideways costs extra. */
    enum { ROW = 2, STRAY = 3, TIE = 1024 };
    struct rect here = layout->cards[from];
    size_t best = from;
    long least = LONG_MAX;
    for (size_t i = 0; i < layout->card_count; i++) {
        struct rect card = layout->cards[i];
        long across = apart(here.x, here.width, card.x, card.width);
        long down = ROW * apart(here.y, here.height, card.y, card.height);
        long ahead = dx ? across : down, aside = dx ? down : across;
        if (ahead < 0 || (card.x - here.x) * dx + (card.y - here.y) * dy <= 0)
            continue;
        long offset = abs(dx ? card.y - here.y : card.x - here.x);
        /* Up and down visit every row, so that each card can be reached. */
        long cost = dx ? ahead + (aside < 0 ? 0 : STRAY * (aside + here.width))
                       : ahead * TIE + MAX(aside, 0);
        cost = cost * TIE + MIN(offset, TIE - 1);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

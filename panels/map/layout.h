/*
 * Where a map's cards and links go. Linked rules stand in layers from left to right, and those
 * groups and the unlinked rules then flow like words, in the map's order.
 * An imported file's headings and prose each take a line across, between the cards.
 *
 * Only the links, the order and what is prose count, never the text, and nothing depends on what
 * comes later in that flow. So editing a rule, or adding one, moves no card.
 */
#pragma once

#include "core/maps/graph.h"
#include "tui/canvas/canvas.h"

struct point {
    int x, y;
};

/*
 * A link's corners, from just right of its `first` card to just left of its `second`. No two
 * links share a cell, except where one crosses another at a right angle.
 */
struct wire {
    struct point *at; /* with room for as many as it could have */
    size_t count;
};

/* A card's size. It grows taller when it needs more rows for its links. */
struct card_shape {
    int width, height;
    int border; /* rows at the top, and at the bottom, that take no link */
};

struct layout {
    struct rect *cards;    /* one for each of the graph's rules */
    struct point *groups;  /* for each rule, the top left of the group that it is in */
    struct wire *wires;    /* one for each of the graph's links */
    struct point *corners; /* holds all of theirs */
    size_t card_count, wire_count;
    int width, height;
    bool partial;       /* see layout_around */
    struct point known; /* then, how far it has got */
};

/* What a screen can show: two rules, and this far right of and below each. */
struct sight {
    size_t rules[2];
    struct point reach;
};

/* Whether it is drawn as a line: imported prose that orders nothing, and has no link. */
bool layout_is_line(const struct rule *rule);

/* Flows into `width` columns; a group that is wider runs over. The graph must have no cycle. */
struct layout layout_map(const struct graph *graph, struct card_shape shape, int width);
/*
 * The same, but it may stop in a group that runs out of sight both ways. What it has placed is
 * where it would have been. The other cards have no width, and their wires stop short or are empty.
 */
struct layout layout_around(const struct graph *graph, struct card_shape shape, int width,
                            const struct sight *sight);
/* Whether it has all that is in sight. */
bool layout_covers(const struct layout *layout, const struct sight *sight);
void layout_free(struct layout *layout);

/* The nearest card in a direction (one of dx and dy is 0), or `from` if there is none. */
size_t layout_neighbour(const struct layout *layout, size_t from, int dx, int dy);

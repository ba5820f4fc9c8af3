/* Properties of the canvas, on random maps at each zoom and several widths. */
#include "core/docs/draft.h"
#include "panels/map/viewport.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"
#include "tests/tui/drawing.h"

enum { SEEDS = 60, MOST_RULES = 28 };

struct scene {
    uint64_t seed;
    cJSON *map;
    struct map_model model;
    enum zoom zoom;
    int width;
    struct layout layout;
};

static struct canvas draw_whole(const struct scene *scene)
{
    struct canvas canvas = drawing_start(scene->layout.width, scene->layout.height);
    drawing_draw(canvas, &scene->model, &scene->layout, scene->zoom, (struct point){0});
    return canvas;
}

static void require(const struct scene *scene, bool truth, const char *fault)
{
    if (truth)
        return;
    draw_whole(scene);
    check_fail("%s: seed %d, zoom %d, width %d\n%s", fault, (int)scene->seed, (int)scene->zoom,
               scene->width, drawing_text());
}

static void add_rule(cJSON *map, struct dice *dice)
{
    static const char *const texts[] = {"Read it.", "保留原来的格式，不要改动任何一行。",
                                        "Explain each change to a public function, at length."};
    cJSON *rules = json_array_at(map, "rules");
    AUTO_FREE char *id = xformat("r%zu", json_count(rules));
    cJSON *rule = json_push(rules, json_object());
    json_set_text(rule, "id", id);
    json_set_text(rule, "kind", DICE_PICK(dice, rule_kind_names));
    json_set_text(rule, "text", DICE_PICK(dice, texts));
}

/* Links follow a shuffled order, so they have no cycle but may go against the list. */
static cJSON *random_map(uint64_t seed)
{
    struct dice dice = {seed};
    cJSON *map = scratch_json("{'type': 'map', 'name': 'random'}");
    size_t count = 1 + dice_roll(&dice, MOST_RULES), order[MOST_RULES] = {0};
    for (size_t i = 0; i < count; i++) {
        size_t other = dice_roll(&dice, i + 1);
        order[i] = order[other];
        order[other] = i;
        add_rule(map, &dice);
    }
    bool linked[MOST_RULES][MOST_RULES][LINK_KINDS] = {0};
    for (size_t left = dice_roll(&dice, count * (1 + seed % 3)); left; left--) {
        size_t a = dice_roll(&dice, count), b = dice_roll(&dice, count);
        size_t kind = dice_roll(&dice, LINK_KINDS);
        if (a == b || linked[MIN(a, b)][MAX(a, b)][kind])
            continue;
        linked[MIN(a, b)][MAX(a, b)][kind] = true;
        AUTO_FREE char *first = xformat("r%zu", order[MIN(a, b)]);
        AUTO_FREE char *second = xformat("r%zu", order[MAX(a, b)]);
        cJSON *link = json_push(json_array_at(map, "links"), json_object());
        json_set_text(link, "from", kind == LINK_REQUIRES ? second : first);
        json_set_text(link, "to", kind == LINK_REQUIRES ? first : second);
        json_set_text(link, "kind", link_kind_names[kind]);
    }
    return map;
}

static struct layout lay_out(const struct scene *scene, const struct graph *graph)
{
    return layout_map(graph, drawing_shape(scene->zoom, scene->width), scene->width);
}

static void for_each_scene(void (*check)(struct scene *scene))
{
    static const int widths[] = {20, 78, 158};
    /* The first two seeds each give a map with a card that is hard to reach. */
    for (uint64_t seed = 35, left = SEEDS; left--; seed += 1499) {
        AUTO_JSON cJSON *map = random_map(seed);
        AUTO_GRAPH struct graph graph = graph_of(map);
        AUTO_FREE struct rule_facts *facts = xcalloc(graph.rules.count, sizeof *facts);
        for (size_t i = 0; i < ZOOMS * COUNT(widths); i++) {
            struct scene scene = {seed,
                                  map,
                                  {NULL, graph, facts, (ssize_t)(i % graph.rules.count)},
                                  (enum zoom)(i % ZOOMS),
                                  widths[i / ZOOMS]};
            scene.layout = lay_out(&scene, &graph);
            check(&scene);
            layout_free(&scene.layout);
        }
    }
}

static bool meet(struct rect a, struct rect b)
{
    struct rect shared = rect_overlap(a, b);
    return shared.width && shared.height;
}

static bool same_rect(struct rect a, struct rect b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* The first card that `area` touches, or -1. */
static ssize_t card_in(const struct layout *layout, struct rect area)
{
    for (size_t i = 0; i < layout->card_count; i++)
        if (meet(layout->cards[i], area))
            return (ssize_t)i;
    return -1;
}

static void check_room(struct scene *scene)
{
    const struct layout *layout = &scene->layout;
    struct rect world = {0, 0, layout->width, layout->height};
    for (size_t i = 0; i < layout->card_count; i++) {
        struct rect card = layout->cards[i];
        require(scene, card_in(layout, card) == (ssize_t)i, "cards overlap");
        require(scene, same_rect(rect_overlap(card, world), card), "a card is out of bounds");
    }
    for (const struct wire *wire = layout->wires; wire < layout->wires + layout->wire_count;
         wire++) {
        for (size_t i = 1; i < wire->count; i++) {
            struct point a = wire->at[i - 1], b = wire->at[i];
            struct rect run = {MIN(a.x, b.x), MIN(a.y, b.y), abs(a.x - b.x) + 1,
                               abs(a.y - b.y) + 1};
            require(scene, card_in(layout, run) < 0, "a wire crosses a card");
        }
    }
}

Test(map_layout, nothing_overlaps_a_card)
{
    for_each_scene(check_room);
}

/* For each kind: across, down, then the two corners that open upward and the two downward. */
static const int32_t glyphs[LINK_KINDS][6] = {
    [LINK_BEFORE] = {U'─', U'│', U'╯', U'╰', U'╮', U'╭'},
    [LINK_REQUIRES] = {U'═', U'║', U'╝', U'╚', U'╗', U'╔'},
    [LINK_OVERRIDES] = {U'╌', U'╎', U'┘', U'└', U'┐', U'┌'},
};

static const int32_t heads[] = {U'◀', U'▶'};

/* Turns `step` as the glyph leads. False if a wire of this kind cannot come into it that way. */
static bool steer(int32_t code, enum link_kind kind, struct point *step)
{
    bool upright = step->y;
    for (size_t other = 0; other < LINK_KINDS; other++)
        if (code == glyphs[other][!upright])
            return true;
    for (int corner = 0; corner < 4; corner++) {
        struct point arms = {corner % 2 ? 1 : -1, corner / 2 ? 1 : -1};
        if (code == glyphs[kind][2 + corner] && (step->x == -arms.x || step->y == -arms.y)) {
            *step = upright ? (struct point){arms.x, 0} : (struct point){0, arms.y};
            return true;
        }
    }
    return code == glyphs[kind][upright];
}

/* The card whose edge an arrowhead reached from `at` points into, or -1. */
static ssize_t trace(const struct layout *layout, struct canvas canvas, enum link_kind kind,
                     struct point at, struct point step)
{
    if (canvas_get(canvas, at.x, at.y) != glyphs[kind][0])
        return -1;
    while (steer(canvas_get(canvas, at.x, at.y), kind, &step))
        at = (struct point){at.x + step.x, at.y + step.y};
    bool arrives = step.x && canvas_get(canvas, at.x, at.y) == heads[step.x > 0];
    return arrives ? card_in(layout, (struct rect){at.x + step.x, at.y, 1, 1}) : -1;
}

static void check_links(struct scene *scene)
{
    const struct layout *layout = &scene->layout;
    struct canvas canvas = draw_whole(scene);
    int untraced[MOST_RULES][MOST_RULES][LINK_KINDS] = {0}, none[MOST_RULES][LINK_KINDS] = {0};
    VEC_EACH (link, scene->model.graph.links)
        untraced[link->from][link->to][link->kind]++;
    for (size_t from = 0; from < layout->card_count; from++) {
        struct rect card = layout->cards[from];
        for (int port = 0; port < 2 * card.height; port++) {
            struct point at = {port % 2 ? card.x + card.width : card.x - 1, card.y + port / 2};
            for (unsigned kind = 0; kind < LINK_KINDS; kind++) {
                ssize_t to = trace(layout, canvas, kind, at, (struct point){port % 2 ? 1 : -1, 0});
                if (to >= 0)
                    untraced[from][to][kind]--;
            }
        }
        require(scene, memcmp(untraced[from], none, sizeof none) == 0, "drawn links differ");
    }
}

Test(map_layout, the_drawn_cells_show_every_link_and_no_other)
{
    for_each_scene(check_links);
}

static void check_window(struct scene *scene)
{
    enum { WIDTH = 40, HEIGHT = 9 };
    struct dice dice = {scene->seed};
    const struct layout *layout = &scene->layout;
    struct point origin = {(int)dice_roll(&dice, (size_t)layout->width),
                           (int)dice_roll(&dice, (size_t)layout->height)};
    struct rect world = {-origin.x, -origin.y, layout->width, layout->height};
    drawing_draw(canvas_part(drawing_start(WIDTH, HEIGHT), world), &scene->model, layout,
                 scene->zoom, (struct point){0});
    AUTO_FREE char *whole = xstrdup(drawing_text());
    drawing_draw(drawing_start(WIDTH, HEIGHT), &scene->model, layout, scene->zoom, origin);
    expect_same(drawing_text(), whole);
}

Test(map_layout, a_scrolled_view_is_a_window_on_the_whole)
{
    for_each_scene(check_window);
}

static size_t partial_layouts;

static char *window_on(const struct scene *scene, const struct layout *layout,
                       const struct sight *sight)
{
    struct rect card = layout->cards[sight->rules[0]];
    drawing_draw(drawing_start(sight->reach.x, sight->reach.y), &scene->model, layout, scene->zoom,
                 (struct point){card.x, card.y});
    return xstrdup(drawing_text());
}

static void check_part(struct scene *scene)
{
    for (size_t rule = 0; rule < scene->layout.card_count; rule++) {
        struct sight sight = {{rule, rule}, {scene->width, 6}};
        struct layout part = layout_around(
            &scene->model.graph, drawing_shape(scene->zoom, scene->width), scene->width, &sight);
        partial_layouts += part.partial;
        require(scene, layout_covers(&part, &sight), "it stopped too soon");
        require(scene, same_rect(part.cards[rule], scene->layout.cards[rule]), "a card moved");
        AUTO_FREE char *seen = part.partial ? window_on(scene, &part, &sight) : NULL;
        AUTO_FREE char *whole = part.partial ? window_on(scene, &scene->layout, &sight) : NULL;
        require(scene, text_same(seen, whole), "the part differs from the whole");
        layout_free(&part);
    }
}

Test(map_layout, laying_out_only_what_is_in_sight_looks_the_same)
{
    for_each_scene(check_part);
    cr_assert_gt(partial_layouts, 100);
}

static void check_order(struct scene *scene)
{
    struct rect last = {-1, -1};
    for (size_t i = 0; i < scene->layout.card_count; i++) {
        struct rect card = scene->layout.cards[i];
        if (scene->model.graph.rules.at[i].links.count)
            continue;
        require(scene, card.y > last.y || (card.y == last.y && card.x > last.x), "out of order");
        last = card;
    }
}

Test(map_layout, unlinked_rules_read_in_order)
{
    for_each_scene(check_order);
}

static void check_stillness(struct scene *scene)
{
    AUTO_JSON cJSON *edited = json_copy(scene->map);
    JSON_EACH (rule, json_get(edited, "rules")) {
        json_set_text(rule, "text", "Something else, and a good deal longer than it was before.");
        json_set_text(rule, "kind", "prefer");
    }
    add_rule(edited, &(struct dice){scene->seed});
    AUTO_GRAPH struct graph graph = graph_of(edited);
    struct layout after = lay_out(scene, &graph);
    for (size_t i = 0; i < scene->layout.card_count; i++)
        require(scene, same_rect(after.cards[i], scene->layout.cards[i]), "a card moved");
    layout_free(&after);
}

Test(map_layout, editing_or_appending_a_rule_moves_no_card)
{
    for_each_scene(check_stillness);
}

static const struct point directions[] = {{-1, 0}, {0, 1}, {0, -1}, {1, 0}};

static size_t reach(const struct layout *layout, size_t card, bool *seen)
{
    if (seen[card])
        return 0;
    seen[card] = true;
    size_t count = 1;
    for (const struct point *way = directions; way < directions + COUNT(directions); way++)
        count += reach(layout, layout_neighbour(layout, card, way->x, way->y), seen);
    return count;
}

static void check_reach(struct scene *scene)
{
    size_t count = scene->layout.card_count;
    for (size_t start = 0; start < count; start++)
        require(scene, reach(&scene->layout, start, (bool[MOST_RULES]){0}) == count,
                "a card is out of reach");
}

Test(map_layout, every_card_is_reached_from_every_other)
{
    for_each_scene(check_reach);
}

Test(map_layout, the_selection_stays_in_view)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_draft(map_type, "random", "{}");
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct dice dice = {seed};
        cr_assert(draft_replace(map, random_map(seed), BY_OPERATOR, NULL));
        struct viewport viewport = {0};
        int width = 64 + (int)dice_roll(&dice, 100), height = 8 + (int)dice_roll(&dice, 30);
        for (int step = 0; step < 30; step++) {
            struct rect open = {(int)dice_roll(&dice, 2) * 12, 0, width - 24, height};
            viewport_draw(&viewport, drawing_start(width, height), open, true);
            struct rect card = viewport.selected;
            card.height = MIN(card.height, height);
            cr_assert(same_rect(rect_overlap(card, open), card), "seed %d", (int)seed);
            expect_contains(drawing_text(), viewport.zoom == ZOOM_OVERVIEW ? "█" : "┏");
            struct point way = DICE_PICK(&dice, directions);
            viewport_move(&viewport, way.x, way.y);
            viewport.zoom = step % 5 ? viewport.zoom : (enum zoom)dice_roll(&dice, ZOOMS);
        }
        viewport_free(&viewport);
    }
    model_close();
}

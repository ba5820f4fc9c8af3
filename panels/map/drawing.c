#include "panels/map/drawing.h"

#include "panels/map/prose.h"
#include "tui/canvas/frame.h"
#include "tui/text/wrap.h"

/* Cards stretch a little, so that a whole number of layers, with their wires, fills the stage. */
struct card_shape drawing_shape(enum zoom zoom, int width)
{
    enum { WIDE = 100, WIRES = 6, STRETCH = 6 };
    static const struct card_shape shapes[ZOOMS][2] = {
        [ZOOM_OVERVIEW] = {{14, 1, 0}, {20, 1, 0}},
        [ZOOM_COMPACT] = {{21, 4, 1}, {24, 4, 1}},
        [ZOOM_FULL] = {{34, 6, 1}, {34, 6, 1}},
    };
    struct card_shape shape = shapes[zoom][width >= WIDE];
    int layers = MAX((width + WIRES) / (shape.width + WIRES), 1);
    shape.width = CLAMP((width + WIRES) / layers - WIRES, shape.width, shape.width + STRETCH);
    return shape;
}

static const struct stroke {
    int32_t across, down;
    int32_t corners[2][2]; /* by whether its arms go down, and to the right */
    const char *sample;
} strokes[LINK_KINDS] = {
    [LINK_BEFORE] = {U'─', U'│', {{U'╯', U'╰'}, {U'╮', U'╭'}}, "──▶"},
    [LINK_REQUIRES] = {U'═', U'║', {{U'╝', U'╚'}, {U'╗', U'╔'}}, "══▶"},
    [LINK_OVERRIDES] = {U'╌', U'╎', {{U'┘', U'└'}, {U'┐', U'┌'}}, "╌╌▶"},
};

void drawing_put_sample(struct styled *out, enum style style, enum link_kind kind)
{
    styled_put(out, style, strokes[kind].sample);
}

struct easel {
    struct canvas canvas;
    struct point origin;
};

static void put(const struct easel *easel, struct point at, enum style style, int32_t code)
{
    canvas_put(easel->canvas, at.x - easel->origin.x, at.y - easel->origin.y, style, code);
}

static void draw_line(const struct easel *easel, struct point a, struct point b, enum style style,
                      int32_t code)
{
    int left = MAX(MIN(a.x, b.x) - easel->origin.x, 0);
    int right = MIN(MAX(a.x, b.x) - easel->origin.x, easel->canvas.width - 1);
    int top = MAX(MIN(a.y, b.y) - easel->origin.y, 0);
    int bottom = MIN(MAX(a.y, b.y) - easel->origin.y, easel->canvas.height - 1);
    if (left <= right && top <= bottom)
        canvas_fill(canvas_part(easel->canvas,
                                (struct rect){left, top, right - left + 1, bottom - top + 1}),
                    style, code);
}

static void draw_wire(const struct easel *easel, const struct graph_link *link,
                      const struct wire *wire, enum style style)
{
    const struct stroke *stroke = &strokes[link->kind];
    if (!wire->count || wire->at[0].x >= easel->origin.x + easel->canvas.width ||
        VEC_LAST(*wire).x < easel->origin.x)
        return;
    /* A wire only goes rightward, and may have hundreds of corners out of view. */
    size_t start = 1, end = wire->count;
    while (start + 2 < end && wire->at[start].x < easel->origin.x)
        start += 2;
    while (end > start + 2 && wire->at[end - 2].x >= easel->origin.x + easel->canvas.width)
        end -= 2;
    for (size_t i = start; i < end; i++)
        draw_line(easel, wire->at[i - 1], wire->at[i], style,
                  i % 2 ? stroke->across : stroke->down);
    for (size_t i = start; i + 1 < end; i += 2) {
        bool falls = wire->at[i + 1].y > wire->at[i].y;
        put(easel, wire->at[i], style, stroke->corners[falls][false]);
        put(easel, wire->at[i + 1], style, stroke->corners[!falls][true]);
    }
    if (link->to == link->second)
        put(easel, VEC_LAST(*wire), style, U'▶');
    else
        put(easel, wire->at[0], style, U'◀');
}

static enum style text_style(const struct map_model *model, size_t at)
{
    if (model_by_agent(&model->facts[at]))
        return STYLE_AGENT;
    if (json_true(model->graph.rules.at[at].json, "off"))
        return STYLE_MUTED;
    if (prose_form(model->graph.rules.at[at].json) == PROSE_HEADING)
        return STYLE_HEADING;
    return (ssize_t)at == model->selected ? STYLE_STRONG : STYLE_TEXT;
}

static void draw_chip(struct canvas canvas, const struct map_model *model, size_t at)
{
    const struct rule *rule = &model->graph.rules.at[at];
    const struct rule_facts *facts = &model->facts[at];
    enum style style = json_true(rule->json, "off") ? STYLE_MUTED : model_kind_style(rule->kind);
    bool selected = (ssize_t)at == model->selected;
    for (int y = 0; y < canvas.height; y++) {
        canvas_put(canvas, 0, y, style, selected ? U'█' : U'▐');
        canvas_put(canvas, canvas.width - 1, y, selected ? STYLE_FOCUS : STYLE_FRAME, U'▏');
    }
    AUTO_STYLED struct styled line = {0};
    styled_format(&line, facts->label ? STYLE_SELECTED : style | STYLE_REVERSE, "%c",
                  facts->label ? facts->label : rule_kind_labels[rule->kind][0]);
    model_put_signs(&line, facts);
    struct canvas inside = canvas_inset(canvas, 1, 0);
    struct pen pen = pen_at(canvas_take_left(&inside, styled_width(&line) + 1), 0, 0);
    pen_styled(&pen, &line);
    AUTO_FREE char *text = prose_words(rule->json);
    style = selected ? STYLE_SELECTED : text_style(model, at);
    pen = pen_at(inside, 0, 0);
    /* The rows that its links have added are room for more of the text. */
    if (canvas.height > 1)
        pen_paragraph(inside, style, text);
    else
        pen_put(&pen, style, text);
}

static void draw_prose(struct canvas canvas, const struct map_model *model, size_t at)
{
    bool selected = (ssize_t)at == model->selected;
    struct pen pen = pen_at(canvas, 0, 0);
    pen_put(&pen, STYLE_FOCUS, selected ? "▌ " : "  ");
    pen.end--;
    prose_put(&pen, model, at, selected);
}

static void label_card(struct frame *frame, const struct map_model *model, size_t at, bool full)
{
    const struct rule *rule = &model->graph.rules.at[at];
    const struct rule_facts *facts = &model->facts[at];
    if (facts->label)
        styled_format(&frame->title, STYLE_SELECTED | STYLE_BOLD, " %c ", facts->label);
    else if (facts->number)
        styled_format(&frame->title, STYLE_MUTED, "%zu", facts->number);
    styled_put(&frame->title, STYLE_TEXT, frame->title.text.length ? " " : "");
    styled_put(&frame->title, facts->number ? model_kind_style(rule->kind) : STYLE_MUTED,
               rule_kind_labels[rule->kind]);
    model_put_signs(&frame->status, facts);
    model_put_standing(&frame->note, model, at);
    size_t tools = json_count(json_get(rule->json, "tools"));
    if (tools && (full || !json_true(rule->json, "locked")))
        styled_format(&frame->note, STYLE_MUTED, " · %zu tool%s", tools, plural(tools));
}

static void draw_card(struct canvas canvas, const struct map_model *model, size_t at, bool full)
{
    const cJSON *rule = model->graph.rules.at[at].json;
    AUTO_FRAME struct frame frame = {.focused = (ssize_t)at == model->selected};
    label_card(&frame, model, at, full);
    frame_draw(&frame, canvas);
    struct canvas inside = frame_inside(canvas), above = inside;
    AUTO_FREE char *text = prose_words(rule);
    const char *why = json_text(rule, "why");
    canvas_take_bottom(&above, full && why);
    canvas_take_top(&inside, pen_paragraph(above, text_style(model, at), text));
    if (full && why)
        pen_paragraph(inside, model_by_agent(&model->facts[at]) ? STYLE_AGENT : STYLE_MUTED, why);
}

void drawing_draw(struct canvas canvas, const struct map_model *model, const struct layout *layout,
                  enum zoom zoom, struct point origin)
{
    const struct easel easel = {canvas, origin};
    const struct graph *graph = &model->graph;
    for (size_t i = 0; i < graph->links.count; i++)
        draw_wire(&easel, &graph->links.at[i], &layout->wires[i], STYLE_MUTED);
    /* Last, so that they pass over the others. */
    if (model->selected >= 0)
        VEC_EACH (link, graph->rules.at[model->selected].links)
            draw_wire(&easel, &graph->links.at[*link], &layout->wires[*link], STYLE_KEY);

    for (size_t i = 0; i < graph->rules.count; i++) {
        struct rect card = layout->cards[i];
        card.x -= origin.x;
        card.y -= origin.y;
        if (!card.width || card.x >= canvas.width || card.y >= canvas.height ||
            card.x + card.width <= 0 || card.y + card.height <= 0)
            continue;
        if (model->facts[i].prose)
            draw_prose(canvas_part(canvas, card), model, i);
        else if (zoom == ZOOM_OVERVIEW)
            draw_chip(canvas_part(canvas, card), model, i);
        else
            draw_card(canvas_part(canvas, card), model, i, zoom == ZOOM_FULL);
    }
}

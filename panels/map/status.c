#include "panels/map/status.h"

#include "panels/common/marks.h"
#include "panels/map/drawing.h"
#include "panels/map/prose.h"
#include "tui/shell/panel.h"

enum { ROOM_FOR_NAME = 20 };

static void put_right(struct pen *pen, const struct styled *text)
{
    int width = styled_width(text);
    struct pen right = pen_at(pen->canvas, MAX(pen->end - width - 1, 0), 0);
    pen_styled(&right, text);
    pen->end -= width + 3;
}

void status_draw_summary(struct canvas row, const struct map_model *model)
{
    struct pen pen = pen_at(row, 0, 0);
    AUTO_STYLED struct styled size = {0};
    size_t rules = model->cards, warnings = model->findings.count;
    if (model->marked)
        styled_format(&size, STYLE_ACCENT, "%zu marked · ", model->marked);
    styled_format(&size, STYLE_MUTED, "%zu rule%s · %s tok", rules, plural(rules),
                  model->unchecked ? "…" : marks_count(model->tokens));
    if (warnings)
        styled_format(&size, model->findings.at[0].error ? STYLE_DANGER : STYLE_WARNING,
                      " · %zu warning%s", warnings, plural(warnings));
    if (row.width >= styled_width(&size) + ROOM_FOR_NAME)
        put_right(&pen, &size);

    pen_put(&pen, marks_style(model->map, "name", STYLE_HEADING), marks_name(model->map));
    if (draft_changed(model->map))
        pen_put(&pen, STYLE_DRAFT, " ●");
    pen_put(&pen, STYLE_MUTED,
            model->users.length
                ? "  used by "
                : keys_in("  no persona uses it; {deck.maps} on the deck binds it"));
    pen_put(&pen, STYLE_TEXT, buf_text(&model->users));
    static const char *const notable[][2] = {{"surfaces", "  on "}, {"capabilities", "  offers "}};
    for (size_t i = 0; i < COUNT(notable); i++) {
        const cJSON *value = json_get(draft_body(model->map), notable[i][0]);
        if (!json_first(value) || text_same(json_text(value, "mode"), "all"))
            continue;
        AUTO_BUF struct buf words = {0};
        marks_value(&words, value);
        pen_put(&pen, STYLE_MUTED, notable[i][1]);
        pen_put(&pen, STYLE_WARNING, !i && !model->map->approved ? "(inert) " : "");
        pen_put(&pen, marks_style(model->map, notable[i][0], STYLE_TEXT), words.data);
    }
    pen_format(&pen, marks_style(model->map, "description", STYLE_MUTED), "  %s",
               json_text_or(draft_body(model->map), "description", ""));
}

void status_draw_selection(struct canvas row, const struct map_model *model,
                           const struct viewport *viewport)
{
    if (model->selected < 0)
        return;
    struct pen pen = pen_at(row, 0, 0);
    const struct rule *rule = &model->graph.rules.at[model->selected];
    const struct finding *finding = model->facts[model->selected].finding;
    bool present[LINK_KINDS] = {false};
    bool roomy = row.width >= 110;
    VEC_EACH (at, rule->links)
        present[model->graph.links.at[*at].kind] = true;
    AUTO_STYLED struct styled legend = {0};
    for (unsigned kind = 0; kind < LINK_KINDS; kind++) {
        if (!present[kind] && !(roomy && model->graph.links.count))
            continue;
        styled_put(&legend, STYLE_TEXT, "  ");
        drawing_put_sample(&legend, present[kind] ? STYLE_KEY : STYLE_MUTED, kind);
        styled_format(&legend, STYLE_MUTED, " %s", link_kind_names[kind]);
    }
    viewport_put_beyond(viewport, &legend);
    put_right(&pen, &legend);
    AUTO_FREE char *words = prose_words(rule->json);
    if (finding)
        pen_format(&pen, finding->error ? STYLE_DANGER : STYLE_WARNING, "%s %s",
                   finding->error ? "✗" : "!", finding->message);
    else if (json_text(rule->json, "why"))
        pen_format(&pen, STYLE_MUTED, "%s  why: %s", words, json_text(rule->json, "why"));
    else
        pen_put(&pen, STYLE_MUTED, words);
}

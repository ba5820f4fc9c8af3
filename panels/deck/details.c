#include "panels/common/dial.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/deck/deck.h"

enum { DIALS_WIDTH = 30, WIDE_DIALS_WIDTH = 52, VALUE_COLUMN = 14 };

static const char *key_for(enum dial_id dial)
{
    const struct command *command = deck_panel.commands;
    while (!text_same(command->id + strlen("deck."), deck_dials[dial]->name))
        command++;
    return command->keys;
}

static void draw_dial(struct pen *pen, enum dial_id id, struct doc *persona)
{
    const struct dial *dial = deck_dials[id]->data;
    const char *changed = NULL;
    AUTO_BUF struct buf summary = {0};
    for (const char *const *field = dial->fields; *field; field++) {
        const cJSON *value = json_get(draft_body(persona), *field);
        if (draft_differs(persona, *field) && (!changed || draft_by_agent(persona, *field)))
            changed = *field;
        if (!value || (id == DIAL_IDENTITY && field != dial->fields))
            continue;
        buf_put(&summary, summary.length ? " · " : "");
        if (json_is_number(value))
            buf_format(&summary, "%s ", *field);
        marks_value(&summary, value);
    }
    pen_format(pen, STYLE_KEY, "%s ", key_for(id));
    pen_put(pen, STYLE_MUTED, deck_dials[id]->name);
    pen_to(pen, VALUE_COLUMN - 2);
    marks_put(pen, persona, changed ? changed : "type");
    enum style style = summary.length ? STYLE_TEXT : STYLE_MUTED;
    pen_put(pen, changed ? marks_style(persona, changed, style) : style,
            summary.length        ? summary.data
            : id == DIAL_SAMPLING ? "defaults"
                                  : "none");
}

/* Highlights what an agent wrote, and scrolls to it. */
static void load_prompt(struct details *details, struct doc *persona, int width)
{
    struct styled *content = &details->prompt.content;
    const char *prompt = json_text_or(draft_body(persona), "prompt", "");
    struct marked_lines lines = marks_agent_lines(persona, "prompt");
    styled_cut(content, 0);
    size_t at = 0;
    VEC_EACH (line, lines) {
        styled_add(content, STYLE_TEXT, prompt + at, line->start - at);
        styled_add(content, STYLE_AGENT, prompt + line->start, line->end - line->start);
        at = line->end;
    }
    /* No screen shows more than this of what follows. */
    styled_add(content, STYLE_TEXT, prompt + at, text_fit(prompt + at, 1 << 15));
    if (!*prompt)
        styled_put(content, STYLE_MUTED, "No prompt yet. Press e on the deck to write one.");
    pager_height(&details->prompt, width);
    pager_show(&details->prompt, lines.count ? lines.at[0].start : 0);
    VEC_FREE(lines);
    details->persona = persona;
    details->version = persona->version;
}

void details_draw(struct details *details, struct canvas canvas, struct doc *persona)
{
    if (canvas.height < 3)
        return;
    if (canvas.width >= 2 * DIALS_WIDTH) {
        AUTO_FRAME struct frame frame = {0};
        struct canvas side =
            canvas_take_right(&canvas, CLAMP(canvas.width * 2 / 5, DIALS_WIDTH, WIDE_DIALS_WIDTH));
        styled_put(&frame.title, STYLE_MUTED, "Dials");
        frame_draw(&frame, side);
        side = frame_inside(side);
        int step = side.height >= 2 * DIAL_COUNT ? 2 : 1;
        /* The card already has the name, so that row is the first to go. */
        int first = side.height < DIAL_COUNT - 1 ? DIAL_PROVIDER : DIAL_IDENTITY;
        for (int dial = first; dial < DIAL_COUNT; dial++) {
            struct pen pen = pen_at(side, 0, (dial - first) * step + step - 1);
            draw_dial(&pen, (enum dial_id)dial, persona);
        }
    }
    AUTO_FRAME struct frame frame = {0};
    struct canvas inside = frame_inside(canvas);
    if (details->persona != persona || details->version != persona->version)
        load_prompt(details, persona, inside.width);
    pager_draw(&details->prompt, inside);
    styled_format(&frame.title, STYLE_KEY, "%s ", key_for(DIAL_PROMPT));
    styled_put(&frame.title, STYLE_MUTED, "Prompt");
    if (draft_differs(persona, "prompt"))
        styled_put(&frame.status, marks_style(persona, "prompt", STYLE_DRAFT),
                   draft_by_agent(persona, "prompt") ? "◆ by an agent" : "● unsaved");
    frame_draw(&frame, canvas);
}

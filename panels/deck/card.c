#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/composer/chat.h"
#include "panels/deck/deck.h"

static void label(struct frame *frame, struct doc *persona, bool selected)
{
    styled_put(&frame->title, marks_style(persona, "name", selected ? STYLE_STRONG : STYLE_TEXT),
               marks_name(persona));
    if (draft_changed(persona))
        styled_put(&frame->title, STYLE_DRAFT, persona->revision ? " ●" : " ● new");
    enum activity activity = chats_activity(persona);
    if (activity != IDLE)
        styled_put(&frame->status, activity == HELD ? STYLE_WARNING : STYLE_ACCENT,
                   activity == HELD ? "held" : "busy");
    bool talking = chat_current() && chat_persona(chat_current()) == persona;
    if (selected)
        styled_put(&frame->note, STYLE_ACCENT, talking ? "editing " : "editing");
    if (talking)
        styled_put(&frame->note, STYLE_ASSISTANT, "» talking");
}

void card_draw(struct canvas canvas, struct doc *persona, bool selected, bool focused)
{
    AUTO_FRAME struct frame frame = {.focused = selected};
    if (selected && !focused)
        frame.style = STYLE_MUTED;
    label(&frame, persona, selected);
    frame_draw(&frame, canvas);

    const struct facts *facts = facts_of(persona);
    const cJSON *body = draft_body(persona);
    struct canvas inside = frame_inside(canvas);
    const char *description = json_text(body, "description");
    pen_paragraph(canvas_take_top(&inside, 2),
                  marks_style(persona, "description", description ? STYLE_TEXT : STYLE_MUTED),
                  description ? description : json_text_or(body, "prompt", ""));

    bool ready = facts->state == ROUTE_READY;
    struct pen pen = pen_at(inside, 0, 0);
    pen_put(&pen, ready ? STYLE_OK : STYLE_WARNING, ready ? "✓ " : "! ");
    pen_put(&pen, STYLE_MUTED, facts->route);
    pen = pen_at(inside, 0, 1);
    pen_right(&pen, STYLE_MUTED, "%s tok", marks_count(facts_tokens(persona)));
    pen_put(&pen, STYLE_MUTED, facts_tools(facts, false));
}

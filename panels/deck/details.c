#include "capabilities/policy.h"
#include "core/chat/compile.h"
#include "panels/common/dial.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/deck/deck.h"
#include "tui/text/wrap.h"

/* At its widest it starts where a FORM_DIAL does, which then leaves no sliver of it in view. */
enum { DIALS_WIDTH = 30, WIDE_DIALS_WIDTH = 49, VALUE_COLUMN = 14 };
/* No screen shows more of a prompt than this. */
enum { MOST_BYTES = 1 << 15 };
enum { MOST_NAMED = 20 };

static const char *key_for(enum dial_id dial)
{
    const struct command *command = deck_panel.commands;
    while (!text_same(command->id + strlen("deck."), deck_dials[dial]->name))
        command++;
    static struct buf label;
    buf_cut(&label, 0);
    command_label(&label, command);
    return label.length ? label.data : " ";
}

static const char *label_of(enum dial_id dial)
{
    return dial == DIAL_FUNCTIONCALLS ? "tools" : deck_dials[dial]->name;
}

static bool is_unused(enum dial_id id, struct doc *persona)
{
    const struct dial *dial = deck_dials[id]->data;
    for (const char *const *field = dial->fields; *field; field++) {
        const cJSON *value = json_get(draft_body(persona), *field);
        bool empty = !value || (cJSON_IsArray(value) && !json_first(value)) ||
                     text_same(json_text(value, "mode"), "all");
        if (!empty || draft_differs(persona, *field))
            return false;
    }
    return true;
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
    pen_put(pen, STYLE_MUTED, label_of(id));
    pen_to(pen, VALUE_COLUMN - 2);
    marks_put(pen, persona, changed ? changed : "type");
    enum style style = summary.length ? STYLE_TEXT : STYLE_MUTED;
    pen_put(pen, changed ? marks_style(persona, changed, style) : style,
            summary.length        ? summary.data
            : id == DIAL_SAMPLING ? "defaults"
                                  : "none");
}

/* Each line wraps under its first word, clear of its number. */
static void add_hanging(struct styled *content, enum style style, const char *text, size_t length)
{
    for (const char *end = text + length, *next; text < end; text = next) {
        next = memchr(text, '\n', (size_t)(end - text));
        next = next ? next + 1 : end;
        size_t lead = MIN(strspn(text, "0123456789.- "), (size_t)(next - text));
        styled_add(content, style, text, lead);
        styled_hang(content);
        styled_add(content, style, text + lead, (size_t)(next - text) - lead);
    }
}

/* What its maps and skills add, so that the box holds all that the model is told. */
static void add_maps(struct styled *content, struct doc *persona)
{
    AUTO_COMPILED struct compiled compiled = compile_persona(persona, VIEW_DRAFTS, NULL);
    VEC_EACH (span, compiled.spans) {
        if ((span->doc == persona && text_same(span->path, "prompt")) ||
            content->text.length > MOST_BYTES)
            continue;
        bool heading = text_same(span->path, "name") || text_same(span->path, "skills");
        if (heading && content->text.data[content->text.length - 1] != '\n')
            styled_put(content, STYLE_TEXT, "\n");
        styled_put(content, STYLE_TEXT, heading ? "\n" : "");
        add_hanging(content, heading ? STYLE_ACCENT : STYLE_MUTED, compiled.text.data + span->start,
                    span->end - span->start);
    }
}

/* Highlights what an agent wrote. */
static void load_prompt(struct details *details, struct doc *persona)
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
    styled_add(content, STYLE_TEXT, prompt + at, text_fit(prompt + at, MOST_BYTES));
    if (!*prompt)
        styled_put(content, STYLE_MUTED,
                   keys_in("No prompt yet. Press {deck.prompt} on the deck to write one.\n"));
    add_maps(content, persona);
    details->news = lines.count ? lines.at[0].start : 0;
    VEC_FREE(lines);
}

/* A group that would crowd out the rest is only counted. */
static void put_offered(struct buf *out, const struct policy *policy, bool of_pages)
{
    struct tools tools = policy_candidates(policy);
    size_t start = out->length, count = 0;
    size_t first = start;
    VEC_EACH (tool, tools) {
        const char *lead = start > first ? ", "
                           : !of_pages   ? ""
                           : start       ? "\nFrom the open panels: "
                                         : "From the open panels: ";
        if (!!tool->scope == of_pages && policy_allows(policy, tool, NULL) && ++count <= MOST_NAMED)
            buf_format(out, "%s%s", out->length > start ? ", " : lead, tool->name);
        if (!count || (tool + 1 < tools.at + tools.count &&
                       text_same(tool_group(tool), tool_group(tool + 1))))
            continue;
        if (count > MOST_NAMED) {
            buf_cut(out, start);
            buf_format(out, "%s%s (%zu)", lead, tool_group(tool), count);
        }
        start = out->length;
        count = 0;
    }
}

/* Its own tools come first, since every persona has the pages'. */
static void load_offer(struct details *details, struct doc *persona)
{
    struct caller caller = {.persona = persona, .view = VIEW_DRAFTS, .sees_pages = true};
    AUTO_POLICY struct policy policy = policy_of(&caller);
    buf_cut(&details->offer, 0);
    if (facts_must_wait(&policy)) {
        buf_put(&details->offer, "…");
        return;
    }
    put_offered(&details->offer, &policy, false);
    put_offered(&details->offer, &policy, true);
    if (!details->offer.length &&
        json_first(json_get(json_get(policy.persona, "capabilities"), "tools")))
        buf_put(&details->offer, "Nothing. Its policy only narrows what it is given; a coding run "
                                 "gives it the tools for files and commands.");
}

static void draw_unused(struct canvas canvas, const enum dial_id *dials, size_t count)
{
    struct pen pen = pen_at(canvas, 0, 0);
    for (size_t i = 0; i < count; i++) {
        if (pen.x + 2 + (int)strlen(label_of(dials[i])) > canvas.width)
            pen = pen_at(canvas, 0, pen.y + 1);
        pen_format(&pen, STYLE_KEY, "%s ", key_for(dials[i]));
        pen_put(&pen, STYLE_MUTED, label_of(dials[i]));
        pen_to(&pen, pen.x + 2);
    }
}

static void draw_dials(const struct details *details, struct canvas canvas)
{
    AUTO_FRAME struct frame frame = {0};
    struct canvas inside = frame_inside(canvas);
    styled_put(&frame.title, STYLE_MUTED, "Dials");
    /* The card already has the name, so that row is the first to go. Then unused dials share one.
     */
    int rows = inside.height;
    int first = rows < DIAL_COUNT - 1 ? DIAL_PROVIDER : DIAL_IDENTITY;
    enum dial_id unused[DIAL_COUNT];
    size_t count = 0;
    for (enum dial_id dial = (enum dial_id)first; dial < DIAL_COUNT; dial++) {
        if (rows < DIAL_COUNT - first && is_unused(dial, details->persona)) {
            unused[count++] = dial;
            continue;
        }
        struct pen pen = pen_at(canvas_take_top(&inside, 1), 0, 0);
        draw_dial(&pen, dial, details->persona);
    }
    draw_unused(inside, unused, count);
    if (!count && inside.height >= 4) {
        frame_divide(&frame, DIAL_COUNT - first);
        canvas_take_top(&inside, 1);
        struct pen pen = pen_at(canvas_take_top(&inside, 1), 0, 0);
        pen_put(&pen, STYLE_KEY, keys_in("{^hud.capabilities} "));
        pen_put(&pen, STYLE_MUTED, "offered now");
        pen_paragraph(inside, STYLE_TEXT, details->offer.length ? details->offer.data : "nothing");
    }
    frame_draw(&frame, canvas);
}

static void draw_prompt(struct details *details, struct canvas canvas)
{
    AUTO_FRAME struct frame frame = {0};
    struct canvas inside = frame_inside(canvas);
    const char *text = buf_text(&details->prompt.content.text);
    AUTO_FREE char *before = xstrndup(text, details->news);
    bool in_view = wrap_height(before, inside.width) < inside.height - 1;
    pager_height(&details->prompt, inside.width);
    pager_show(&details->prompt, in_view ? 0 : details->news);
    pager_draw(&details->prompt, inside);
    styled_format(&frame.title, STYLE_KEY, "%s ", key_for(DIAL_PROMPT));
    styled_put(&frame.title, STYLE_MUTED, "Prompt");
    marks_status(&frame.status, details->persona, "prompt");
    frame_draw(&frame, canvas);
}

void details_draw(struct details *details, struct canvas canvas, struct doc *persona)
{
    if (canvas.height < 3)
        return;
    unsigned long stamp = docs_version() + facts_version();
    if (details->persona != persona || details->stamp != stamp) {
        details->persona = persona;
        details->stamp = stamp;
        load_prompt(details, persona);
        load_offer(details, persona);
    }
    int side = CLAMP(canvas.width * 2 / 5, DIALS_WIDTH, WIDE_DIALS_WIDTH);
    if (canvas.width >= 2 * DIALS_WIDTH)
        draw_dials(details, canvas_take_right(&canvas, side));
    draw_prompt(details, canvas);
}

void details_free(struct details *details)
{
    pager_free(&details->prompt);
    buf_free(&details->offer);
}

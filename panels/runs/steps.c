#include "panels/runs/steps.h"

#include "capabilities/coding/undo.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "panels/common/marks.h"
#include "tui/input/key.h"
#include "tui/shell/shell.h"
#include "tui/widgets/pager.h"

/* Where the sign, the name and the summary start; an unfolded text is indented past the sign. */
enum { MARGIN = 2, SIGN_AT = 8, TEXT_AT = 10, SUMMARY_AT = 18 };

/* One entry, or all the batches of output that came in a row. */
struct step {
    size_t first, count; /* of the entries */
    enum { AS_SUITS, OPEN, SHUT } wish;
    struct pager *text; /* NULL until it is first unfolded */
    size_t loaded;      /* how many of its entries that holds */
    bool is_long;       /* so that it is read and wrapped on an errand */
    struct wrapping *wrapping;
};

struct wrapping {
    struct run_steps *steps; /* NULL once they are freed */
    size_t step;
    int64_t run;
    struct timeline_entry entry; /* with a copy of its facts */
    int width;
    cJSON *keys;
    struct pager text;
};

struct step_row {
    size_t step;
    size_t line; /* 0 for the step's own row, and then its text's from 1 */
};

static const struct timeline_entry *entry_of(const struct run_steps *steps, const struct step *step)
{
    return &steps->timeline.entries.at[step->first];
}

bool steps_read(struct run_steps *steps)
{
    size_t known = steps->timeline.entries.count;
    bool more = timeline_read(&steps->timeline);
    for (size_t i = known; i < steps->timeline.entries.count; i++) {
        const struct timeline_entry *entry = &steps->timeline.entries.at[i];
        if (i && entry->kind == TIMELINE_OUTPUT && entry[-1].kind == TIMELINE_OUTPUT)
            VEC_LAST(steps->all).count++;
        else
            VEC_PUSH(steps->all, (struct step){i, 1});
        steps->writes += entry->kind == TIMELINE_FILE;
        steps->stale = true;
    }
    return more;
}

/* Where the diff starts that a text ends in. What comes before it may be made to look like one. */
static size_t diff_start(const char *text)
{
    size_t start = SIZE_MAX, at = 0;
    for (size_t length; text[at]; at += length + (text[at + length] == '\n')) {
        length = strcspn(text + at, "\n");
        if (text_starts(text + at, "@@ "))
            start = MIN(start, at);
        else if (!strchr("+- ", text[at]))
            start = SIZE_MAX;
    }
    return MIN(start, at);
}

/* Arguments or a result, with each text as it reads and not as JSON spells it. */
static void put_members(struct styled *out, const cJSON *object)
{
    JSON_EACH (member, object) {
        AUTO_FREE char *text =
            cJSON_IsString(member) ? xstrdup(member->valuestring) : json_pretty(member);
        styled_format(out, STYLE_MUTED, "%s:%s", member->string,
                      cJSON_IsString(member) && strchr(text, '\n') ? "\n" : " ");
        styled_put(out, STYLE_TEXT, text);
        styled_put(out, STYLE_TEXT, out->text.data[out->text.length - 1] == '\n' ? "" : "\n");
    }
}

/* An undo is on record as a change too, but keeps no diff. */
static char *file_diff(int64_t run, const cJSON *facts)
{
    const char *change = json_text(facts, "change");
    struct buf diff = {0};
    if (text_same(change, "created") || text_same(change, "changed"))
        undo_diff(&diff, run, json_text_or(facts, "path", ""));
    return buf_take(&diff);
}

static void put_detail(struct styled *out, int64_t run, const struct timeline_entry *entry)
{
    bool is_diff = entry->kind == TIMELINE_FILE;
    AUTO_FREE char *text =
        is_diff ? file_diff(run, entry->facts) : timeline_detail(entry, &is_diff);
    bool may_be_json = entry->kind == TIMELINE_CALL || entry->kind == TIMELINE_RESULT ||
                       entry->kind == TIMELINE_FIRED;
    AUTO_JSON cJSON *json = may_be_json ? json_parse(text, NULL) : NULL;
    if (cJSON_IsObject(json)) {
        put_members(out, json);
        return;
    }
    size_t plain = is_diff ? diff_start(text) : strlen(text);
    styled_add(out, STYLE_TEXT, text, plain);
    marks_diff(out, text + plain);
}

static void wrap(void *context)
{
    struct wrapping *wrapping = context;
    secrets_use(wrapping->keys);
    put_detail(&wrapping->text.content, wrapping->run, &wrapping->entry);
    pager_height(&wrapping->text, wrapping->width);
}

static void wrapped(void *context)
{
    AUTO_FREE struct wrapping *wrapping = context;
    cJSON_Delete(wrapping->keys);
    cJSON_Delete(wrapping->entry.facts);
    if (!wrapping->steps) {
        pager_free(&wrapping->text);
        return;
    }
    struct step *step = &wrapping->steps->all.at[wrapping->step];
    pager_free(step->text);
    *step->text = wrapping->text;
    step->wrapping = NULL;
    step->loaded = 1;
    wrapping->steps->stale = true;
    shell_redraw_soon();
}

static int text_width(const struct run_steps *steps)
{
    return MAX(steps->width - MARGIN - TEXT_AT, 1);
}

static void start_wrapping(struct run_steps *steps, struct step *step)
{
    struct wrapping *wrapping = step->wrapping = xmalloc(sizeof *wrapping);
    *wrapping = (struct wrapping){steps,
                                  (size_t)(step - steps->all.at),
                                  steps->timeline.run,
                                  *entry_of(steps, step),
                                  text_width(steps),
                                  secrets_known()};
    wrapping->entry.facts = json_copy(wrapping->entry.facts);
    errand_run(wrap, wrapped, wrapping);
}

/* False if it has none. A long one keeps the rows that it has until the new ones come. */
static bool load_text(struct run_steps *steps, struct step *step)
{
    if (!step->text) {
        step->text = xmalloc(sizeof *step->text);
        *step->text = (struct pager){0};
        const struct timeline_entry *entry = entry_of(steps, step);
        /* Output comes in batches, and an errand cannot read a store that cannot be written. */
        step->is_long = entry->kind != TIMELINE_OUTPUT && db_writable(NULL) &&
                        timeline_is_long(&steps->timeline, entry);
    }
    if (step->is_long) {
        if (!step->wrapping && (!step->loaded || step->text->width != text_width(steps)))
            start_wrapping(steps, step);
        return true;
    }
    for (; step->loaded < step->count; step->loaded++)
        put_detail(&step->text->content, steps->timeline.run, entry_of(steps, step) + step->loaded);
    return step->text->content.text.length;
}

/* Left to itself, only the latest is: what a command is printing, what is held, or the answer. */
static bool is_open(const struct run_steps *steps, const struct step *step)
{
    enum timeline_kind kind = entry_of(steps, step)->kind;
    if (step->wish != AS_SUITS)
        return step->wish == OPEN;
    if (step != &VEC_LAST(steps->all))
        return false;
    return kind == TIMELINE_OUTPUT || kind == TIMELINE_HOLD || kind == TIMELINE_REPLY;
}

static struct step_row cursor_row(const struct run_steps *steps)
{
    return steps->list.cursor < steps->rows.count ? steps->rows.at[steps->list.cursor]
                                                  : (struct step_row){0};
}

/* The cursor stays with its step, and at its place on the screen. */
static void lay_out(struct run_steps *steps, int width)
{
    struct list *list = &steps->list;
    struct step_row was = cursor_row(steps);
    size_t below_top = list->cursor - MIN(list->top, list->cursor);
    steps->width = width;
    steps->stale = false;
    steps->rows.count = 0;
    for (size_t i = 0; i < steps->all.count; i++) {
        struct step *step = &steps->all.at[i];
        size_t lines = 0;
        if (is_open(steps, step) && load_text(steps, step))
            lines = step->is_long ? step->text->rows.count
                                  : (size_t)pager_height(step->text, text_width(steps));
        if (i == was.step)
            list->cursor = steps->rows.count + (was.line <= lines ? was.line : 0);
        for (size_t line = 0; line <= lines; line++)
            VEC_PUSH(steps->rows, (struct step_row){i, line});
    }
    list->top = list->cursor - MIN(below_top, list->cursor);
}

static void put_offset(struct pen *pen, int64_t ms)
{
    AUTO_BUF struct buf text = {0};
    runs_put_ms(&text, ms);
    pen_format(pen, STYLE_MUTED, "%*s", SIGN_AT - 1, text.data);
}

static void put_heading(struct pen *pen, const struct timeline_entry *entry, bool open)
{
    static const struct {
        const char *sign;
        enum style name, summary;
    } looks[TIMELINE_KINDS] = {
        [TIMELINE_REQUEST] = {"→", STYLE_USER, STYLE_MUTED},
        [TIMELINE_REPLY] = {"←", STYLE_ASSISTANT, STYLE_TEXT},
        [TIMELINE_CALL] = {"•", STYLE_ACCENT, STYLE_TEXT},
        [TIMELINE_HOLD] = {"!", STYLE_WARNING, STYLE_TEXT},
        [TIMELINE_ANSWER] = {"✓", STYLE_WARNING, STYLE_TEXT},
        [TIMELINE_OUTPUT] = {"»", STYLE_MUTED, STYLE_MUTED},
        [TIMELINE_FILE] = {"◆", STYLE_DRAFT, STYLE_STRONG},
        [TIMELINE_RESULT] = {"✓", STYLE_OK, STYLE_MUTED},
        [TIMELINE_VERDICT] = {"✓", STYLE_OK, STYLE_TEXT},
        [TIMELINE_RESUME] = {"»", STYLE_WARNING, STYLE_TEXT},
        [TIMELINE_FIRED] = {"»", STYLE_USER, STYLE_TEXT},
        [TIMELINE_STEP] = {"»", STYLE_ACCENT, STYLE_STRONG},
        [TIMELINE_NOTE] = {"·", STYLE_MUTED, STYLE_TEXT},
    };
    pen_to(pen, SIGN_AT);
    pen_format(pen, entry->bad ? STYLE_DANGER : looks[entry->kind].name, "%s %s",
               entry->bad ? "✗" : looks[entry->kind].sign, timeline_kind_names[entry->kind]);
    pen_to(pen, SUMMARY_AT);
    /* The summary of output is its first line. */
    if (!open || entry->kind != TIMELINE_OUTPUT)
        pen_put(pen, entry->bad ? STYLE_TEXT : looks[entry->kind].summary, entry->summary);
}

struct drawing {
    const struct run_steps *steps;
    int64_t started;
};

static void draw_row(void *context, size_t index, struct pen *pen)
{
    const struct drawing *drawing = context;
    struct step_row row = drawing->steps->rows.at[index];
    const struct step *step = &drawing->steps->all.at[row.step];
    if (!row.line) {
        put_offset(pen, entry_of(drawing->steps, step)->time - drawing->started);
        put_heading(pen, entry_of(drawing->steps, step), is_open(drawing->steps, step));
        return;
    }
    const struct pager_row *line = &step->text->rows.at[row.line - 1];
    canvas_put(pen->canvas, SIGN_AT, 0, STYLE_FRAME, U'│');
    /* A canvas of its own, so that tabs stop where they did when it was wrapped. */
    struct canvas text = pen->canvas;
    canvas_take_left(&text, TEXT_AT + line->indent);
    struct pen inner = pen_at(text, 0, 0);
    pen_slice(&inner, &step->text->content, line->start, line->end);
}

struct scroll steps_draw(struct run_steps *steps, int64_t started, struct canvas canvas,
                         bool focused)
{
    if (steps->stale || steps->width != canvas.width)
        lay_out(steps, canvas.width);
    if (steps->follows)
        steps->list.cursor = steps->rows.count;
    return list_draw(&steps->list, steps->rows.count, canvas, focused, draw_row,
                     &(struct drawing){steps, started});
}

bool steps_key(struct run_steps *steps, int key)
{
    if (!list_key(&steps->list, steps->rows.count, key))
        return false;
    steps->follows = steps->list.cursor + 1 >= steps->rows.count;
    return true;
}

/* Keys may come faster than frames, so the rows cannot wait for the next. */
static void refold(struct run_steps *steps)
{
    steps->follows = false;
    lay_out(steps, steps->width);
}

bool steps_fold(struct run_steps *steps, enum folding how)
{
    if (!steps->rows.count)
        return false;
    struct step *step = &steps->all.at[cursor_row(steps).step];
    if (!load_text(steps, step))
        return false;
    bool open = how == FOLD_EITHER_WAY ? !is_open(steps, step) : how == UNFOLD;
    step->wish = open ? OPEN : SHUT;
    refold(steps);
    struct list *list = &steps->list;
    if (open) {
        size_t end = list->cursor - cursor_row(steps).line + step->text->rows.count + 1;
        list->top = MAX(list->top, end - MIN(end, (size_t)list->height));
    }
    return true;
}

void steps_fold_files(struct run_steps *steps)
{
    bool all_open = true;
    VEC_EACH (step, steps->all)
        all_open &= entry_of(steps, step)->kind != TIMELINE_FILE || is_open(steps, step);
    VEC_EACH (step, steps->all)
        if (entry_of(steps, step)->kind == TIMELINE_FILE)
            step->wish = all_open ? SHUT : OPEN;
    refold(steps);
    for (size_t i = steps->rows.count; !all_open && i--;)
        if (entry_of(steps, &steps->all.at[steps->rows.at[i].step])->kind == TIMELINE_FILE)
            steps->list.top = steps->list.cursor = i;
}

void steps_skip(struct run_steps *steps, int way)
{
    size_t last = way < 0 ? 0 : steps->rows.count - 1;
    while (steps->rows.count && steps->list.cursor != last) {
        steps_key(steps, way < 0 ? KEY_UP : KEY_DOWN);
        if (!cursor_row(steps).line)
            break;
    }
}

void steps_free(struct run_steps *steps)
{
    VEC_EACH (step, steps->all) {
        if (step->wrapping)
            step->wrapping->steps = NULL;
        if (step->text)
            pager_free(step->text);
        free(step->text);
    }
    VEC_FREE(steps->all);
    VEC_FREE(steps->rows);
    timeline_free(&steps->timeline);
    *steps = (struct run_steps){0};
}

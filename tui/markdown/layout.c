#include "tui/markdown/layout.h"

#include "tui/markdown/spans.h"

/* How many lines a span may cross. */
enum { JOINED_LINES = 8 };

struct step {
    struct markdown_layout *layout;
    struct sheet *sheet;
    const char *text;
    size_t length;
    struct line line;
    size_t *sure;
};

static void begin(struct step *step, size_t offset, int depth)
{
    sheet_begin(step->sheet, step->text, offset, step->layout->blocks.open, depth, step->line.kept);
}

/* Gathers the lines that a span left open might close in. */
static size_t join_lines(struct step *step, struct range *lines)
{
    size_t count = 1;
    while (count < JOINED_LINES && step->line.complete) {
        struct line next;
        bool joins = block_continues(&step->layout->blocks, step->text, step->length,
                                     step->line.next, &next) &&
                     !table_may_start(step->text, &next) &&
                     next.content.end - lines->start <= BLOCK_PIECE;
        step->line.complete = next.complete;
        if (!joins)
            break;
        lines[count] = next.content;
        for (int i = 0; i < next.indent && step->text[lines[count].start - 1] == ' '; i++)
            lines[count].start--;
        count++;
        step->line.next = next.next;
    }
    return count;
}

/* Ends a piece of a long line between words, and outside any span that it can. */
static void end_piece(struct step *step, struct spans_result spans)
{
    struct spans_stop stop = spans.sure;
    if (!stop.source && spans.last.source > step->line.start + BLOCK_PIECE / 2)
        stop = spans.last;
    if (stop.source) {
        flow_cut(&step->sheet->flow, stop.flow);
        step->line.next = stop.source;
    }
    sheet_wrap_sure(step->sheet, flow_length(&step->sheet->flow));
}

static void add_prose(struct step *step, bool may_become_table)
{
    struct sheet *sheet = step->sheet;
    enum style style = step->layout->style;
    struct range lines[JOINED_LINES] = {step->line.content};
    struct sheet_mark start = sheet_mark(sheet);
    struct spans_result spans = spans_read(&sheet->flow, style, step->text, lines, 1, false);
    if (step->line.cut) {
        end_piece(step, spans);
        return;
    }
    bool known = step->line.complete || lines->end - lines->start >= TABLE_REACH;
    if (spans.open && step->layout->kind == LINE_TEXT && !may_become_table) {
        size_t count = join_lines(step, lines);
        if (count > 1) {
            sheet_rewind(sheet, &start);
            spans_read(&sheet->flow, style, step->text, lines, count, false);
        }
    }
    if (!step->line.complete && known && !may_become_table && spans.sure.source) {
        sheet_wrap_sure(sheet, spans.sure.flow);
        *step->sure = sheet->rows.count;
    }
    sheet_wrap(sheet);
}

static void add_code(struct step *step)
{
    struct sheet *sheet = step->sheet;
    lexer_add(&step->layout->lexer, &sheet->flow, step->text, step->line.content, !step->line.cut);
    if (step->line.cut)
        sheet_wrap_sure(sheet, flow_length(&sheet->flow));
    else
        sheet_wrap(sheet);
}

static void add_fence(struct step *step)
{
    struct sheet *sheet = step->sheet;
    struct range info = step->line.content, name = block_language(step->text, info);
    step->layout->lexer = lexer_for(step->text + name.start, name.end - name.start);
    if (info.start < info.end) {
        flow_put(&sheet->flow, STYLE_FRAME, "── ");
        flow_copy(&sheet->flow, STYLE_MUTED, step->text, info);
        flow_put(&sheet->flow, STYLE_FRAME, " ");
    }
    sheet_wrap(sheet);
    VEC_LAST(sheet->rows).ruled = true;
}

static void add_text(struct step *step)
{
    struct markdown_layout *layout = step->layout;
    bool may_become_table = table_may_start(step->text, &step->line);
    if (may_become_table && table_start(&layout->table, step->sheet, &layout->blocks, step->text,
                                        step->length, &step->line))
        return;
    layout->style = STYLE_TEXT;
    flow_repeat(&step->sheet->flow, STYLE_TEXT, " ", step->line.indent);
    add_prose(step, may_become_table);
}

static void add_heading(struct step *step)
{
    static const enum style styles[] = {STYLE_HEADING | STYLE_UNDERLINE, STYLE_HEADING,
                                        STYLE_STRONG, STYLE_STRONG | STYLE_ITALIC};
    step->layout->style = styles[MIN((size_t)step->line.level, COUNT(styles)) - 1];
    add_prose(step, false);
}

/* Code has no margin, even in a list or a quote, so that selecting it takes nothing else. */
static int margin_depth(const struct step *step)
{
    enum line_kind kind = step->line.kind;
    int depth = step->layout->blocks.depth;
    bool bare = kind == LINE_CODE || kind == LINE_FENCE_END ||
                (kind == LINE_FENCE && step->line.kept == depth);
    return bare ? 0 : depth;
}

static void add_line(struct step *step)
{
    struct markdown_layout *layout = step->layout;
    struct sheet *sheet = step->sheet;
    layout->kind = step->line.kind;
    if (layout->kind == LINE_BLANK) {
        layout->gap = true;
        return;
    }
    if (sheet->rows.count && (layout->gap || layout->kind == LINE_HEADING)) {
        begin(step, step->line.start - 1, step->line.kept);
        sheet_row(sheet, false);
    }
    layout->gap = false;
    begin(step, step->line.start, margin_depth(step));
    switch (layout->kind) {
    case LINE_TEXT:
        add_text(step);
        break;
    case LINE_HEADING:
        add_heading(step);
        break;
    case LINE_FENCE:
        add_fence(step);
        break;
    case LINE_INDENTED:
        layout->lexer = (struct lexer){0};
        flow_repeat(&sheet->flow, STYLE_TEXT, " ", CODE_INDENT);
        add_code(step);
        break;
    case LINE_CODE:
        add_code(step);
        break;
    default:
        sheet_wrap(sheet);
        VEC_LAST(sheet->rows).ruled = true;
    }
}

bool layout_step(struct markdown_layout *layout, struct sheet *sheet, const char *text,
                 size_t length, size_t *sure)
{
    struct step step = {layout, sheet, text, length, .sure = sure};
    *sure = sheet->rows.count;
    if (layout->in_line) {
        step.line = block_piece(text, length, layout->at);
        if (layout->kind == LINE_CODE || layout->kind == LINE_INDENTED)
            add_code(&step);
        else
            add_prose(&step, false);
    } else if (layout->table.columns &&
               table_continues(&layout->blocks, text, length, layout->at, &step.line)) {
        begin(&step, step.line.start, layout->blocks.depth);
        table_row(&layout->table, sheet, text, &step.line);
    } else {
        step.line = block_line(&layout->blocks, text, length, layout->at);
        /* Until it ends, a line after a table may yet gain a bar. */
        size_t unused;
        if (layout->table.columns)
            step.sure = &unused;
        layout->table.columns = 0;
        add_line(&step);
    }
    layout->in_line = step.line.cut;
    layout->at = step.line.next;
    return step.line.complete;
}

#include "tui/markdown/table.h"

#include "tui/markdown/spans.h"
#include "tui/text/wrap.h"

enum {
    MEASURED_ROWS = 64,
    MEASURED_BYTES = 4096,
    GUTTER = 3,
    NARROWEST = 8,     /* that a column is squeezed to */
    LONGEST_WORD = 20, /* that a column widens to keep whole */
    SLACK = 8,         /* for the rows that were not measured */
    LONGEST_LABEL = 32,
};

struct cells {
    struct range at[TABLE_COLUMNS + 1];
    int count;
    bool closed; /* the last ends in a bar */
};

struct measures {
    int natural[TABLE_COLUMNS], word[TABLE_COLUMNS];
};

/* A bar in a code span is part of the code. */
static size_t next_bar(const char *text, struct range range)
{
    for (size_t at = range.start; at < range.end; at++) {
        const char *tick = text[at] == '`' ? memchr(text + at + 1, '`', range.end - at - 1) : NULL;
        if (text[at] == '|')
            return at;
        at = tick ? (size_t)(tick - text) : at + (text[at] == '\\');
    }
    return range.end;
}

/* The last of `most` cells takes all that is left, so that none is dropped. */
static struct cells split(const char *text, struct range row, int most)
{
    struct cells cells = {0};
    row = block_trim(text, row);
    row.start += row.start < row.end && text[row.start] == '|';
    while (row.start < row.end) {
        size_t bar = next_bar(text, row);
        while (cells.count == most - 1 && bar + 1 < row.end)
            bar = next_bar(text, (struct range){bar + 1, row.end});
        cells.at[cells.count++] = block_trim(text, (struct range){row.start, bar});
        cells.closed = bar < row.end;
        row.start = bar + 1;
    }
    return cells;
}

static bool has_bar(const char *text, struct range range, size_t reach)
{
    return memchr(text + range.start, '|', MIN(range.end - range.start, reach)) != NULL;
}

bool table_may_start(const char *text, const struct line *line)
{
    return line->kind == LINE_TEXT && !line->cut && has_bar(text, line->content, TABLE_REACH);
}

bool table_continues(const struct blocks *blocks, const char *text, size_t length, size_t at,
                     struct line *line)
{
    return block_continues(blocks, text, length, at, line) &&
           has_bar(text, line->content, SIZE_MAX);
}

/* Dashes that are still arriving count, so that the table takes its shape early. */
static bool read_dashes(struct table *table, const char *text, const struct line *line)
{
    for (size_t at = line->content.start; at < line->content.end; at++)
        if (!strchr("|-: \t", text[at]))
            return false;
    struct cells cells = split(text, line->content, TABLE_COLUMNS);
    for (int i = 0; i < cells.count; i++) {
        struct range cell = cells.at[i];
        if (cell.start < cell.end && text[cell.end - 1] == ':' && cell.end - cell.start > 1)
            table->alignments[i] = text[cell.start] == ':' ? 'c' : 'r';
    }
    return memchr(text + line->content.start, '-', line->content.end - line->content.start) != NULL;
}

static void measure(struct measures *measures, const char *text, const struct cells *cells)
{
    AUTO_FLOW struct flow flow = {0};
    for (int i = 0; i < cells->count; i++) {
        flow_cut(&flow, 0);
        spans_read(&flow, STYLE_TEXT, text, &cells->at[i], 1, true);
        const char *shown = buf_text(&flow.styled.text);
        int width = glyph_width(shown);
        measures->natural[i] = MAX(measures->natural[i], width);
        for (size_t at = 0, size; at < flow_length(&flow); at += size + 1) {
            size = strcspn(shown + at, " ");
            int word = glyph_span(shown + at, size);
            measures->word[i] = MAX(measures->word[i], MIN(word, LONGEST_WORD));
        }
    }
}

/* Widens the narrowest column that is short of its goal, until the room or the need runs out. */
static void widen(struct table *table, const int *goals, int *spare)
{
    for (; *spare > 0; --*spare) {
        int best = -1;
        for (int i = 0; i < table->columns; i++)
            if (table->widths[i] < goals[i] && (best < 0 || table->widths[i] < table->widths[best]))
                best = i;
        if (best < 0)
            return;
        table->widths[best]++;
    }
}

static void fit(struct table *table, struct measures *measures, int room, bool goes_on)
{
    int spare = room - GUTTER * (table->columns - 1);
    for (int i = 0; i < table->columns; i++) {
        table->widths[i] = CLAMP(measures->natural[i], 2, NARROWEST);
        spare -= table->widths[i];
    }
    table->as_records = spare < 0;
    widen(table, measures->word, &spare);
    widen(table, measures->natural, &spare);
    for (int i = 0; i < table->columns; i++) {
        table->spaced |= table->widths[i] < measures->natural[i];
        measures->natural[i] += goes_on ? SLACK : 0;
    }
    widen(table, measures->natural, &spare);
}

/* Gives whether more text could change the widths. */
static bool choose_widths(struct table *table, int room, const struct blocks *blocks,
                          const char *text, size_t length, size_t start)
{
    struct measures measures = {0};
    struct cells cells = split(text, table->heading, table->columns);
    measure(&measures, text, &cells);
    bool bordered = cells.closed, goes_on = false;
    struct line line;
    for (size_t at = start, rows = 0; table_continues(blocks, text, length, at, &line);
         at = line.next) {
        goes_on = rows++ == MEASURED_ROWS || at - start > MEASURED_BYTES;
        if (goes_on)
            break;
        /* A row that is half here would move the columns with every word. */
        cells = split(text, line.content, table->columns);
        if (line.complete || (cells.count == table->columns && (cells.closed || !bordered)))
            measure(&measures, text, &cells);
    }
    fit(table, &measures, room, goes_on);
    return !line.complete;
}

static void add_rule(const struct table *table, struct sheet *sheet, const char *dash,
                     const char *crossing)
{
    for (int i = 0; i < table->columns; i++) {
        flow_repeat(&sheet->flow, STYLE_FRAME, crossing, i > 0);
        flow_repeat(&sheet->flow, STYLE_FRAME, dash, table->widths[i]);
    }
    sheet_row(sheet, false);
}

/* Adds the next row of a cell, and gives whether it has more. */
static bool add_cell_row(const struct table *table, int column, const struct styled *cell,
                         size_t *at, struct flow *out)
{
    const char *text = buf_text(&cell->text) + *at;
    struct wrap_row row = wrap_row(text, cell->text.length - *at, table->widths[column]);
    int spare = table->widths[column] - glyph_span(text, row.length);
    char alignment = table->alignments[column];
    int before = alignment ? spare / (alignment == 'c' ? 2 : 1) : 0;
    flow_repeat(out, STYLE_FRAME, " │ ", column > 0);
    flow_repeat(out, STYLE_TEXT, " ", before);
    flow_slice(out, cell, *at, *at + row.length);
    flow_repeat(out, STYLE_TEXT, " ", column + 1 < table->columns ? spare - before : 0);
    *at += row.next;
    return *at < cell->text.length;
}

static void add_cells(const struct table *table, struct sheet *sheet, enum style style,
                      const char *text, struct range row)
{
    struct cells cells = split(text, row, table->columns);
    struct flow flows[TABLE_COLUMNS] = {0};
    size_t at[TABLE_COLUMNS] = {0};
    for (int i = 0; i < cells.count; i++)
        spans_read(&flows[i], style, text, &cells.at[i], 1, true);
    for (bool more = true; more; sheet_row(sheet, false)) {
        more = false;
        for (int i = 0; i < table->columns; i++)
            more |= add_cell_row(table, i, &flows[i].styled, &at[i], &sheet->flow);
    }
    for (int i = 0; i < cells.count; i++)
        flow_free(&flows[i]);
}

static void add_record_heading(const struct cells *cells, struct sheet *sheet, const char *text)
{
    for (int i = 0; i < cells->count; i++) {
        flow_repeat(&sheet->flow, STYLE_FRAME, " · ", i > 0);
        spans_read(&sheet->flow, STYLE_STRONG, text, &cells->at[i], 1, true);
    }
    sheet_wrap(sheet);
}

static void add_record(const struct table *table, struct sheet *sheet, const char *text,
                       struct range row)
{
    struct cells labels = split(text, table->heading, table->columns);
    struct cells cells = split(text, row, table->columns);
    AUTO_FLOW struct flow label = {0};
    sheet_row(sheet, true);
    for (int i = 0; i < cells.count; i++) {
        if (cells.at[i].start == cells.at[i].end)
            continue;
        flow_cut(&label, 0);
        spans_read(&label, STYLE_MUTED, text, &labels.at[i], 1, true);
        size_t size = glyph_fit(buf_text(&label.styled.text), flow_length(&label), LONGEST_LABEL);
        flow_slice(&sheet->flow, &label.styled, 0, size);
        flow_repeat(&sheet->flow, STYLE_MUTED, size < flow_length(&label) ? "…: " : ": ", size > 0);
        spans_read(&sheet->flow, STYLE_TEXT, text, &cells.at[i], 1, true);
        sheet_wrap(sheet);
    }
}

bool table_start(struct table *table, struct sheet *sheet, const struct blocks *blocks,
                 const char *text, size_t length, struct line *line)
{
    struct line dashes;
    bool continues = table_continues(blocks, text, length, line->next, &dashes);
    line->complete &= dashes.complete;
    struct cells cells = split(text, line->content, TABLE_COLUMNS + 1);
    struct table found = {cells.count, line->content};
    if (!continues || !cells.count || cells.count > TABLE_COLUMNS ||
        !read_dashes(&found, text, &dashes))
        return false;
    *table = found;
    line->complete &= !choose_widths(table, sheet->place.room, blocks, text, length, dashes.next);
    line->next = dashes.next;
    if (table->as_records) {
        add_record_heading(&cells, sheet, text);
        return true;
    }
    if (sheet->place.wrapped < flow_length(&sheet->flow))
        sheet_wrap(sheet); /* markers that the margin had no room for */
    add_cells(table, sheet, STYLE_STRONG, text, table->heading);
    sheet->place.offset = dashes.start;
    add_rule(table, sheet, "─", "─┼─");
    return true;
}

void table_row(struct table *table, struct sheet *sheet, const char *text, const struct line *line)
{
    if (table->as_records) {
        add_record(table, sheet, text, line->content);
        return;
    }
    if (table->spaced && table->has_row)
        add_rule(table, sheet, " ", " │ ");
    table->has_row = true;
    add_cells(table, sheet, STYLE_TEXT, text, line->content);
}

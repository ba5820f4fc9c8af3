#include "panels/composer/block.h"

#include "panels/composer/lines.h"

/* A longer message from the user is folded to its start. */
enum { FOLD_LINES = 24, FOLD_BYTES = 4000, SHOWN_LINES = 8, SHOWN_BYTES = 800 };
enum { SLICE_BYTES = 96 << 10 };

/* Pieces are reused in order, so that a reply's Markdown carries on where it was. */
struct builder {
    struct block *block;
    size_t used;
    int width;
    bool rewrap;
};

static void piece_free(struct piece *piece)
{
    pager_free(&piece->plain);
    if (piece->markdown)
        markdown_free(piece->markdown);
    *piece = (struct piece){0};
}

static struct piece *next_piece(struct builder *builder)
{
    if (builder->used == builder->block->pieces.count)
        VEC_PUSH(builder->block->pieces, (struct piece){0});
    return &builder->block->pieces.at[builder->used++];
}

/* Takes the lines. Even with none it holds its place, so that later pieces keep theirs. */
static struct piece *add_plain(struct builder *builder, struct styled *lines)
{
    struct piece *piece = next_piece(builder);
    piece_free(piece);
    piece->plain.content = *lines;
    *lines = (struct styled){0};
    piece->rows = (size_t)pager_height(&piece->plain, builder->width);
    builder->block->rows += piece->rows;
    return piece;
}

static struct piece *add_markdown(struct builder *builder, const struct part *part, bool muted)
{
    struct piece *piece = next_piece(builder);
    if (!piece->markdown || (builder->rewrap && piece->fed > SLICE_BYTES)) {
        piece_free(piece);
        piece->markdown = markdown_new();
    }
    const char *text = buf_text(&part->text);
    piece->fed = MIN(piece->fed, part->text.length);
    piece->fed += text_fit(text + piece->fed, SLICE_BYTES);
    builder->block->behind |= piece->fed < part->text.length;
    markdown_update(piece->markdown, text, piece->fed, MAX(builder->width - MARGIN, 1));
    piece->muted = muted;
    piece->rows = markdown_rows(piece->markdown);
    builder->block->rows += piece->rows;
    return piece;
}

static void put_said(struct styled *out, const struct buf *said, bool unfolded)
{
    const char *text = buf_text(said);
    size_t lines = 1, shown = said->length;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        shown = lines++ == SHOWN_LINES ? (size_t)(at - text) : shown;
    if (unfolded || (lines <= FOLD_LINES && said->length <= FOLD_BYTES)) {
        lines_put(out, STYLE_TEXT, text);
        return;
    }
    AUTO_FREE char *start = xstrndup(text, text_fit(text, MIN(shown, SHOWN_BYTES)));
    AUTO_FREE char *note = xformat("▸ %zu line%s in all, folded", lines, plural(lines));
    lines_put(out, STYLE_TEXT, start);
    lines_put(out, STYLE_MUTED, note);
}

static void add_part(struct builder *builder, const struct message *message,
                     const struct part *part, size_t offset)
{
    bool unfolded = builder->block->unfolded, cut = message->role == ROLE_CUT;
    struct styled lines = {0};
    struct piece *text = NULL;
    if (part->kind == PART_TEXT && message->role == ROLE_USER) {
        put_said(&lines, &part->text, unfolded);
        text = add_plain(builder, &lines);
    } else if (part->kind == PART_TEXT) {
        text = add_markdown(builder, part, cut);
    } else if (part->kind != PART_CALL) {
        lines_put_folded(&lines, part, unfolded,
                         message->status == MESSAGE_STREAMING && part == &VEC_LAST(message->parts));
        add_plain(builder, &lines);
        if (unfolded && part->kind == PART_REASONING)
            add_markdown(builder, part, true);
    }
    if (text) {
        text->is_text = true;
        text->offset = offset;
    }
}

static void add_message(struct builder *builder, struct chat *chat, size_t position)
{
    struct block *block = builder->block;
    const struct message *message = conversation_at(chat->conversation, position);
    struct styled lines = {0};
    if (message->role == ROLE_TOOL) {
        lines_put_calls(&lines, chat, position, block->unfolded);
        add_plain(builder, &lines);
        return;
    }
    lines_put_opening(&lines, chat, position);
    if (lines_speaks(message) && message->role != ROLE_CUT) {
        bool user = message->role == ROLE_USER;
        const char *name = user ? "you" : message->author ? message->author : "";
        styled_put(glyph_width(name) < MARGIN ? &block->speaker : &lines,
                   user ? STYLE_USER : STYLE_ASSISTANT, name);
    }
    add_plain(builder, &lines);
    block->speaker_row = block->rows;
    size_t offset = 0;
    VEC_EACH (part, message->parts) {
        add_part(builder, message, part, offset);
        offset += part->kind == PART_TEXT ? part->text.length : 0;
    }
    lines_put_closing(&lines, chat, position, block->rows == block->speaker_row);
    add_plain(builder, &lines);
}

void block_update(struct block *block, struct chat *chat, size_t position, int width, bool unfolded)
{
    if (block->epoch != chat->epoch || block->position != position || block->unfolded != unfolded)
        block_free(block);
    else if (block->width == width &&
             (!(block->live || block->behind) || block->version == chat->version))
        return;
    size_t length = chat->conversation->length;
    struct builder builder = {block, 0, width, .rewrap = block->width != width};
    block->position = position;
    block->unfolded = unfolded;
    block->epoch = chat->epoch;
    block->version = chat->version;
    block->width = width;
    block->live = position == length || (chat->turn && position + 1 == length);
    block->rows = 0;
    styled_cut(&block->speaker, 0);

    struct styled lines = {0};
    VEC_EACH (aside, chat->asides) {
        if ((*aside)->position != position)
            continue;
        lines_put_aside(&lines, *aside);
        block->live = block->live || (*aside)->call;
    }
    /* A jump is not sliced, so that a key typed ahead acts on the message that was jumped to. */
    block->behind =
        position < length && !conversation_reaches(chat->conversation, position, SIZE_MAX);
    if (block->behind)
        lines_put(&lines, STYLE_MUTED, "…");
    else if (position && position < length &&
             conversation_at(chat->conversation, position)->role == ROLE_USER)
        styled_put(&lines, STYLE_TEXT, "\n");
    add_plain(&builder, &lines);
    block->lead = block->rows;
    if (position < length && !block->behind)
        add_message(&builder, chat, position);
    while (block->pieces.count > builder.used)
        piece_free(&block->pieces.at[--block->pieces.count]);
}

void block_free(struct block *block)
{
    VEC_EACH (piece, block->pieces)
        piece_free(piece);
    VEC_FREE(block->pieces);
    styled_free(&block->speaker);
    *block = (struct block){0};
}

void block_draw(struct block *block, struct canvas canvas, size_t first)
{
    struct canvas whole = canvas;
    size_t skip = first;
    VEC_EACH (piece, block->pieces) {
        if (skip >= piece->rows || !canvas.height) {
            skip -= MIN(skip, piece->rows);
            continue;
        }
        struct canvas rows = canvas_take_top(&canvas, (int)MIN(piece->rows - skip, INT16_MAX));
        if (piece->markdown) {
            canvas_take_left(&rows, MARGIN);
            markdown_draw(piece->markdown, rows, skip);
        } else {
            piece->plain.top = skip;
            pager_draw(&piece->plain, rows);
        }
        if (piece->muted)
            canvas_restyle(rows, STYLE_MUTED);
        skip = 0;
    }
    if (block->speaker_row >= first && block->speaker_row - first < (size_t)whole.height) {
        struct pen pen = pen_at(whole, 0, (int)(block->speaker_row - first));
        pen_styled(&pen, &block->speaker);
    }
}

struct block_spot block_spot(const struct block *block, size_t row)
{
    for (size_t i = 0; i < block->pieces.count; row -= block->pieces.at[i++].rows) {
        const struct piece *piece = &block->pieces.at[i];
        if (row < piece->rows)
            return (struct block_spot){i, piece->markdown ? markdown_offset_of(piece->markdown, row)
                                                          : piece->plain.rows.at[row].start};
    }
    return (struct block_spot){0};
}

size_t block_row(const struct block *block, struct block_spot spot)
{
    size_t row = 0;
    for (size_t i = 0; i < MIN(spot.piece, block->pieces.count); i++)
        row += block->pieces.at[i].rows;
    if (spot.piece >= block->pieces.count)
        return row;
    const struct piece *piece = &block->pieces.at[spot.piece];
    if (piece->markdown)
        return row + markdown_row_of(piece->markdown, spot.offset);
    for (size_t i = 1; i < piece->rows && piece->plain.rows.at[i].start <= spot.offset; i++)
        row++;
    return row;
}

struct block_spot block_spot_in_text(const struct block *block, size_t offset)
{
    struct block_spot spot = {0};
    VEC_EACH (piece, block->pieces) {
        if (!piece->is_text || piece->offset > offset)
            continue;
        spot = (struct block_spot){(size_t)(piece - block->pieces.at), offset - piece->offset};
        /* Plain lines each start with the margin. */
        const char *text = buf_text(&piece->plain.content.text);
        for (size_t at = 0; !piece->markdown && at <= spot.offset && text[at]; at++)
            spot.offset += !at || text[at - 1] == '\n' ? MARGIN : 0;
    }
    return spot;
}

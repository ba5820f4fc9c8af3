#include "core/projects/grep.h"

#include <ctype.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/providers/secrets.h"

enum { FIRST_READ = 64 << 10, LARGEST_READ = 1 << 20, LARGEST_FILE = GREP_LARGEST_MIB << 20 };
/* As for git, a file is binary if it has a NUL this near its start. */
enum { SNIFFED = 8000 };
enum { LINE_BYTES = 240, BEFORE_MATCH = 80, LONGEST_WORD = 200 };

struct grep {
    const struct walk_plan *plan;
    struct grep_terms terms;
    cJSON *keys;
    pthread_mutex_t lock; /* of all below */
    struct walk *walk;
    VEC(struct grep_findings) parts; /* one for each batch, in the walk's order */
    size_t matches;
    struct grep_findings whole;
};

/* One thread's own. */
struct reader {
    const struct grep *grep;
    struct scanner *scanner;
    char *bytes;
    size_t length, room;
    struct grep_findings found;
};

struct grep *grep_new(const struct walk_plan *plan, struct grep_terms terms)
{
    struct grep *grep = xmalloc(sizeof *grep);
    *grep = (struct grep){.plan = plan, .terms = terms, .keys = secrets_known()};
    pthread_mutex_init(&grep->lock, NULL);
    return grep;
}

static bool pass_over(struct reader *reader, enum skip reason)
{
    reader->found.skipped[reason]++;
    return false;
}

/* Most files fit the first read, and so are never asked their size. */
static bool read_text(struct reader *reader, int fd)
{
    for (reader->length = 0; !reader->grep->plan->stop;) {
        size_t had = reader->length, wanted = had ? LARGEST_READ : FIRST_READ;
        if (reader->room < had + wanted) {
            reader->room = 2 * (had + wanted);
            reader->bytes = xrealloc(reader->bytes, reader->room);
        }
        ssize_t got = read(fd, reader->bytes + had, wanted);
        if (got <= 0)
            return got == 0 || pass_over(reader, SKIP_UNREADABLE);
        reader->length += (size_t)got;
        if (!had && memchr(reader->bytes, 0, MIN(reader->length, SNIFFED)))
            return false;
        struct stat info;
        if (reader->length > LARGEST_FILE ||
            (got == FIRST_READ && fstat(fd, &info) == 0 && info.st_size > LARGEST_FILE))
            return pass_over(reader, SKIP_LARGE);
    }
    return false;
}

static bool in_word(char byte)
{
    return byte & 0x80 ? (byte & 0xc0) == 0x80 : isalnum(byte) || (byte && strchr("_-+/=.", byte));
}

/* A long line is cut between words. */
static void add_excerpt(struct buf *out, const char *bytes, struct found_line line)
{
    size_t from = line.start, to = line.end;
    if (to - from > LINE_BYTES) {
        from = line.match - MIN(line.match - line.start, BEFORE_MATCH);
        to = MIN(from + LINE_BYTES, line.end);
        for (int i = 0; i < LONGEST_WORD; i++) {
            from -= from > line.start && in_word(bytes[from]);
            to += to < line.end && in_word(bytes[to]);
        }
    }
    buf_put(out, from > line.start ? "…" : "");
    text_adopt(out, bytes + from, to - from);
    buf_put(out, to < line.end ? "…" : "");
}

/* A place in a file, up to which its lines have been shown or counted. */
struct cursor {
    const char *path;
    size_t at, number;
    bool opens;
};

/* Moves past the cursor's line, and gives its end. */
static size_t pass_line(const struct reader *reader, struct cursor *cursor)
{
    const char *start = reader->bytes + cursor->at;
    const char *feed = memchr(start, '\n', reader->length - cursor->at);
    size_t end = feed ? (size_t)(feed - reader->bytes) : reader->length;
    cursor->at = end + (feed != NULL);
    cursor->number++;
    return end - (feed && feed > start && feed[-1] == '\r');
}

/* Shows the cursor's line. `match` is NULL for context. */
static void show_line(struct reader *reader, struct cursor *cursor, const struct found_line *match)
{
    struct found_line line = {cursor->at, match ? match->match : cursor->at};
    line.end = pass_line(reader, cursor);
    line.match = MIN(line.match, line.end);
    struct buf text = {0};
    text_adopt(&text, cursor->path, strlen(cursor->path));
    if (!reader->grep->terms.names_only) {
        buf_format(&text, match ? ":%zu:" : "-%zu-", cursor->number);
        add_excerpt(&text, reader->bytes, line);
    }
    VEC_PUSH(reader->found.lines, (struct grep_line){text.data, match != NULL, cursor->opens});
    cursor->opens = false;
}

static void show_after(struct reader *reader, struct cursor *cursor, size_t end)
{
    for (size_t i = 0; cursor->number && i < reader->grep->terms.context && cursor->at < end; i++)
        show_line(reader, cursor, NULL);
}

static void show_match(struct reader *reader, struct cursor *cursor, const struct found_line *line)
{
    show_after(reader, cursor, line->start);
    size_t first = line->start;
    for (size_t i = 0; i < reader->grep->terms.context && first > cursor->at; i++)
        for (first--; first > cursor->at && reader->bytes[first - 1] != '\n';)
            first--;
    while (cursor->at < first)
        pass_line(reader, cursor);
    cursor->opens = true;
    while (cursor->at < line->start)
        show_line(reader, cursor, NULL);
    show_line(reader, cursor, line);
    reader->found.matches++;
}

/* Before the search: what matches would tell of a key, and an excerpt could hold half of one. */
static void hide_keys(struct reader *reader)
{
    struct buf text = {reader->bytes, reader->length, reader->room};
    text.data[text.length] = '\0'; /* the last read, which gave nothing, had room */
    secrets_scrub_with(reader->grep->keys, &text);
    reader->bytes = text.data;
    reader->length = text.length;
    reader->room = text.room;
}

static void scan(struct reader *reader, const char *path)
{
    const struct grep_terms *terms = &reader->grep->terms;
    struct cursor cursor = {.path = path};
    struct found_line line;
    enum pattern_result result;
    reader->found.files++;
    hide_keys(reader);
    scanner_start(reader->scanner, reader->bytes, reader->length);
    while ((result = scanner_next(reader->scanner, &line)) == PATTERN_FOUND) {
        show_match(reader, &cursor, &line);
        if (terms->names_only || reader->found.matches > terms->limit)
            return;
    }
    show_after(reader, &cursor, reader->length);
    if (result == PATTERN_FAILED)
        pass_over(reader, SKIP_SLOW);
}

static void search_file(struct reader *reader, int folder, const struct walk_entry *entry)
{
    const struct place *start = &reader->grep->plan->start;
    if ((start->secret && S_ISREG(start->info.st_mode)) || confine_is_secret(entry->path)) {
        pass_over(reader, SKIP_SECRET);
        return;
    }
    int fd = openat(folder, entry->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) {
        pass_over(reader, SKIP_UNREADABLE);
        return;
    }
    bool is_text = read_text(reader, fd);
    close(fd);
    if (is_text)
        scan(reader, entry->path);
}

/*
 * Batches are handed out in order, and each is finished. So when enough has been found, the first
 * matches of the whole walk are among it, whichever thread was quicker.
 */
void grep_work(struct grep *grep)
{
    struct reader reader = {grep, scanner_new(grep->terms.pattern, &grep->plan->stop)};
    struct walk_batch batch = {0};
    pthread_mutex_lock(&grep->lock);
    if (!grep->walk)
        grep->walk = walk_open(grep->plan);
    while (grep->matches <= grep->terms.limit) {
        bool any = walk_next(grep->walk, &batch);
        size_t part = grep->parts.count, unreadable = walk_take_unreadable(grep->walk);
        VEC_PUSH(grep->parts, (struct grep_findings){.skipped[SKIP_UNREADABLE] = unreadable});
        if (!any)
            break;
        reader.found = grep->parts.at[part];
        pthread_mutex_unlock(&grep->lock);

        VEC_EACH (entry, batch.entries)
            if (entry->kind == ENTRY_FILE && reader.found.matches <= grep->terms.limit)
                search_file(&reader, batch.folder, entry);
        batch_clear(&batch);

        pthread_mutex_lock(&grep->lock);
        grep->parts.at[part] = reader.found;
        grep->matches += reader.found.matches;
    }
    pthread_mutex_unlock(&grep->lock);
    scanner_free(reader.scanner);
    free(reader.bytes);
}

const struct grep_findings *grep_findings(struct grep *grep)
{
    struct grep_findings *whole = &grep->whole;
    VEC_EACH (part, grep->parts) {
        if (whole->more)
            break;
        whole->files += part->files;
        for (size_t i = 0; i < SKIP_KINDS; i++)
            whole->skipped[i] += part->skipped[i];
        VEC_EACH (line, part->lines) {
            whole->more = line->opens && whole->matches == grep->terms.limit;
            if (whole->more)
                break;
            whole->matches += line->is_match;
            VEC_PUSH(whole->lines, *line);
        }
    }
    return whole;
}

void grep_free(struct grep *grep)
{
    if (!grep)
        return;
    VEC_EACH (part, grep->parts) {
        VEC_EACH (line, part->lines)
            free(line->text);
        VEC_FREE(part->lines);
    }
    VEC_FREE(grep->parts);
    VEC_FREE(grep->whole.lines);
    walk_close(grep->walk);
    cJSON_Delete(grep->keys);
    pthread_mutex_destroy(&grep->lock);
    free(grep);
}

#include "capabilities/memory/redact.h"

#include <strings.h>

#include "core/base/text.h"
#include "core/chat/conversation.h"

enum { DISTINCT_BYTES = 12, ESCAPINGS = 2, DEEPEST = 8 };

/*
 * A passage is a run of `width` bytes from a text. A longer text has more runs that anyone might
 * write, so its passages must be longer.
 */
static const struct {
    size_t below, width;
} passages[] = {{48, 8}, {256, 16}, {SIZE_MAX, 32}};

/* Of hashes, in open addressing; 0 is a free slot. */
struct set {
    uint64_t *slots;
    size_t count, mask;
};

struct redactor {
    VEC(struct buf) wholes; /* each text trimmed, and as JSON would escape it */
    VEC(struct buf) words;  /* the short ones */
    struct set openings;    /* of the wholes */
    struct set runs[COUNT(passages)];
};

static uint64_t *slot_for(const struct set *set, uint64_t hash)
{
    size_t at = (size_t)(hash >> 32) & set->mask;
    while (set->slots[at] && set->slots[at] != hash)
        at = (at + 1) & set->mask;
    return &set->slots[at];
}

static void set_add(struct set *set, uint64_t hash)
{
    if (set->count * 2 >= set->mask) {
        struct set larger = {.count = set->count, .mask = MAX(set->mask * 2 + 1, 4095)};
        larger.slots = xcalloc(larger.mask + 1, sizeof *larger.slots);
        for (size_t i = 0; set->slots && i <= set->mask; i++)
            if (set->slots[i])
                *slot_for(&larger, set->slots[i]) = set->slots[i];
        free(set->slots);
        *set = larger;
    }
    uint64_t *slot = slot_for(set, hash);
    set->count += !*slot;
    *slot = hash;
}

/* A window that slides over a text, with a rolling hash of what it holds. */
struct window {
    const struct buf *text;
    size_t width, start, end;   /* it has slid from `start` */
    uint64_t sum, weight, hash; /* `weight` is that of the byte that leaves */
};

#define MULTIPLIER 0x9e3779b97f4a7c15U

static uint64_t lowered(char c)
{
    return (unsigned char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

static struct window window_on(const struct buf *text, size_t width)
{
    struct window window = {text, width, .weight = 1};
    for (size_t i = 0; i < width; i++)
        window.weight *= MULTIPLIER;
    return window;
}

static inline bool slide(struct window *window)
{
    while (window->end < window->text->length) {
        const char *next = window->text->data + window->end++;
        window->sum = window->sum * MULTIPLIER + lowered(*next);
        if (window->end - window->start > window->width)
            window->sum -= window->weight * lowered(*(next - window->width));
        window->hash = window->sum * MULTIPLIER | 1;
        if (window->end - window->start >= window->width)
            return true;
    }
    return false;
}

static void add_forms(struct redactor *redactor, const char *text)
{
    AUTO_FREE char *form = xstrdup(text);
    for (int i = 0; i <= ESCAPINGS; i++) {
        struct buf whole = {0};
        buf_put(&whole, form);
        struct window window = window_on(&whole, DISTINCT_BYTES);
        slide(&window);
        set_add(&redactor->openings, window.hash);
        VEC_PUSH(redactor->wholes, whole);
        AUTO_JSON cJSON *string = json_string(form);
        AUTO_FREE char *quoted = json_print(string);
        quoted[strlen(quoted) - 1] = '\0';
        if (text_same(quoted + 1, form))
            return;
        xreplace(&form, quoted + 1);
    }
}

static void add_text(struct redactor *redactor, const char *untrimmed)
{
    AUTO_FREE char *trimmed = text_trimmed(untrimmed);
    struct buf text = {0};
    buf_put(&text, trimmed);
    if (text.length < DISTINCT_BYTES) {
        VEC_PUSH(redactor->words, text);
        return;
    }
    add_forms(redactor, text.data);
    size_t kind = 0;
    while (text.length >= passages[kind].below)
        kind++;
    for (struct window window = window_on(&text, passages[kind].width); slide(&window);)
        set_add(&redactor->runs[kind], window.hash);
    buf_free(&text);
}

struct redactor *redactor_new(const cJSON *texts)
{
    struct redactor *redactor = xcalloc(1, sizeof *redactor);
    JSON_EACH (text, texts)
        if (!text_blank(text->valuestring))
            add_text(redactor, text->valuestring);
    return redactor;
}

void redactor_free(struct redactor *redactor)
{
    VEC_EACH (whole, redactor->wholes)
        buf_free(whole);
    VEC_EACH (word, redactor->words)
        buf_free(word);
    VEC_FREE(redactor->wholes);
    VEC_FREE(redactor->words);
    free(redactor->openings.slots);
    for (size_t i = 0; i < COUNT(passages); i++)
        free(redactor->runs[i].slots);
    free(redactor);
}

bool redactor_has_short(const struct redactor *redactor)
{
    return redactor->words.count;
}

/* The bytes of a text that must go. */
struct marks {
    const struct buf *text;
    char *doomed; /* NULL until there are any */
};

static bool continues(char c)
{
    return (c & 0xc0) == 0x80;
}

/* Grows to whole characters. */
static void mark(struct marks *marks, size_t start, size_t end)
{
    while (start && continues(marks->text->data[start]))
        start--;
    while (continues(marks->text->data[end]))
        end++;
    marks->doomed = marks->doomed ? marks->doomed : xcalloc(marks->text->length, 1);
    memset(marks->doomed + start, true, end - start);
}

/* The end is compared first, since in a text that repeats itself the start fits everywhere. */
static bool is_at(const struct buf *text, size_t start, const struct buf *whole)
{
    size_t tail = whole->length - DISTINCT_BYTES;
    return whole->length <= text->length - start &&
           !strncasecmp(text->data + start + tail, whole->data + tail, DISTINCT_BYTES) &&
           !strncasecmp(text->data + start, whole->data, tail);
}

static void mark_wholes(const struct redactor *redactor, struct marks *marks)
{
    struct window window = window_on(marks->text, DISTINCT_BYTES);
    while (redactor->wholes.count && slide(&window)) {
        if (!*slot_for(&redactor->openings, window.hash))
            continue;
        size_t start = window.end - window.width, longest = 0;
        VEC_EACH (whole, redactor->wholes)
            if (whole->length > longest && is_at(marks->text, start, whole))
                longest = whole->length;
        if (!longest)
            continue;
        mark(marks, start, start + longest);
        window.start = window.end = start + longest;
        window.sum = 0;
    }
}

static void mark_passages(const struct redactor *redactor, struct marks *marks)
{
    for (size_t i = 0; i < COUNT(passages); i++) {
        struct window window = window_on(marks->text, passages[i].width);
        while (redactor->runs[i].count && slide(&window))
            if (*slot_for(&redactor->runs[i], window.hash))
                mark(marks, window.end - window.width, window.end);
    }
}

/* Other scripts may have no spaces, so only ASCII makes a word go on. */
static bool joins(char a, char b)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    return a && b && strchr(letters, (int)lowered(a)) && strchr(letters, (int)lowered(b));
}

static void mark_words(const struct redactor *redactor, struct marks *marks)
{
    const char *text = buf_text(marks->text);
    VEC_EACH (word, redactor->words)
        for (size_t at = 0, end = word->length; end <= marks->text->length; at++, end++)
            if (lowered(text[at]) == lowered(*word->data) &&
                !strncasecmp(text + at, word->data, word->length) &&
                !(at && joins(text[at - 1], text[at])) && !joins(text[end - 1], text[end]))
                mark(marks, at, end);
}

static bool redact_plain(const struct redactor *redactor, struct buf *text,
                         enum closeness closeness)
{
    struct marks marks = {text};
    mark_wholes(redactor, &marks);
    if (closeness == REDACT_CLOSE) {
        mark_passages(redactor, &marks);
        mark_words(redactor, &marks);
    }
    AUTO_FREE char *doomed = marks.doomed;
    if (!doomed)
        return false;
    struct buf kept = {0};
    for (size_t i = 0; i < text->length; i++)
        if (!doomed[i])
            buf_char(&kept, text->data[i]);
        else if (!i || !doomed[i - 1])
            buf_put(&kept, PURGED);
    buf_free(text);
    *text = kept;
    return true;
}

/* Where the JSON begins, in a text that is JSON or a line such as `/acquire {...}`. */
static const char *json_start(const char *text)
{
    text += strspn(text, " \t\r\n");
    return *text == '{' || *text == '[' ? text : *text == '/' ? strchr(text, '{') : NULL;
}

static bool redact_values(const struct redactor *redactor, cJSON *json, enum closeness closeness,
                          int depth);

static bool redact_nested(const struct redactor *redactor, struct buf *text,
                          enum closeness closeness, int depth)
{
    const char *start = depth < DEEPEST ? json_start(buf_text(text)) : NULL;
    AUTO_JSON cJSON *json = start ? json_parse(start, NULL) : NULL;
    if (!json)
        return redact_plain(redactor, text, closeness);
    size_t lead = (size_t)(start - text->data);
    /* A copy may span the structure, or be a name in it. */
    bool changed = redact_plain(redactor, text, REDACT_ANYWHERE);
    if (changed) {
        start = json_start(buf_text(text));
        cJSON_Delete(json);
        json = start ? json_parse(start, NULL) : NULL;
        lead = json ? (size_t)(start - text->data) : 0;
    }
    if (json && !redact_values(redactor, json, closeness, depth + 1))
        return changed;
    AUTO_FREE char *printed = json ? json_print(json) : xstrdup(PURGED_JSON);
    buf_cut(text, lead);
    buf_put(text, printed);
    return true;
}

/* These say what a call was, and a short text such as "a" or "recall" must leave them be. */
static bool is_label(const cJSON *json)
{
    return text_same(json->string, "key") || text_same(json->string, "tool") ||
           text_same(json->string, "time") || text_same(json->string, "type");
}

static bool redact_values(const struct redactor *redactor, cJSON *json, enum closeness closeness,
                          int depth)
{
    bool changed = false;
    JSON_EACH (child, json)
        changed = redact_values(redactor, child, closeness, depth) || changed;
    if (!cJSON_IsString(json))
        return changed;
    AUTO_BUF struct buf text = {0};
    buf_put(&text, json->valuestring);
    changed = redact_nested(redactor, &text, is_label(json) ? REDACT_ANYWHERE : closeness, depth);
    if (changed)
        xreplace(&json->valuestring, text.data);
    return changed;
}

bool redact_text(const struct redactor *redactor, struct buf *text, enum closeness closeness)
{
    return redact_nested(redactor, text, closeness, 0);
}

bool redact_json(const struct redactor *redactor, cJSON *json, enum closeness closeness)
{
    return redact_values(redactor, json, closeness, 0);
}

#include "tui/markdown/lexer.h"

#include <strings.h>

#include "core/base/assets.h"
#include "core/base/index.h"

enum { LONGEST_WORD = 40, LONGEST_CHARACTER = 12 };

/* A comment or a string. */
struct region {
    const char *open, *close; /* it ends with the line when `close` is NULL */
    enum style style;
    bool spans_lines, raw;
};

struct line_rule {
    const char *start;
    enum style style;
};

struct language {
    const cJSON *seed;
    struct index words; /* to their styles */
    VEC(struct region) regions;
    VEC(struct line_rule) lines;
    VEC(char *) lists; /* which the others borrow from */
    const char *word_marks, *sigils, *key_marks;
    bool any_case, calls, capitals, characters, tags, prose;
};

static VEC(struct language *) languages;

/* Splits a list in place, leaving its words one after another and an empty one at the end. */
static const char *words_of(struct language *language, const cJSON *seed, const char *key)
{
    char *list = xformat("%s ", json_text_or(seed, key, ""));
    VEC_PUSH(language->lists, list);
    for (char *space = list; (space = strchr(space, ' '));)
        *space++ = 0;
    return list;
}

static const char *next_word(const char *word)
{
    return word + strlen(word) + 1;
}

static void read_lists(struct language *language, const cJSON *seed)
{
    static const struct {
        const char *key;
        enum style style;
    } classes[] = {{"keywords", STYLE_KEYWORD}, {"types", STYLE_TYPE}, {"constants", STYLE_NUMBER}},
      starts[] = {{"heading_lines", STYLE_STRONG},
                  {"note_lines", STYLE_TYPE},
                  {"added_lines", STYLE_ADDED},
                  {"removed_lines", STYLE_REMOVED}};
    /* The first that matches wins, and a long opening may start with a short one. */
    static const struct {
        const char *key;
        bool paired;
        struct region region;
    } kinds[] = {
        {"block_comments", true, {.style = STYLE_COMMENT, .spans_lines = true, .raw = true}},
        {"comments", false, {.style = STYLE_COMMENT, .raw = true}},
        {"long_strings", true, {.style = STYLE_STRING, .spans_lines = true}},
        {"raw_strings", true, {.style = STYLE_STRING, .spans_lines = true, .raw = true}},
        {"strings", true, {.style = STYLE_STRING}},
    };
    for (size_t i = 0; i < COUNT(classes); i++)
        for (const char *at = words_of(language, seed, classes[i].key); *at; at = next_word(at))
            index_add(&language->words, at, classes[i].style);
    for (size_t i = 0; i < COUNT(starts); i++)
        for (const char *at = words_of(language, seed, starts[i].key); *at; at = next_word(at))
            VEC_PUSH(language->lines, (struct line_rule){at, starts[i].style});
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (const char *at = words_of(language, seed, kinds[i].key); *at; at = next_word(at)) {
            struct region region = kinds[i].region;
            region.open = at;
            if (kinds[i].paired)
                region.close = at = next_word(at);
            VEC_PUSH(language->regions, region);
        }
    }
}

static bool lists_word(const char *list, const char *word, size_t length)
{
    for (size_t size; *list; list += size + (list[size] == ' ')) {
        size = strcspn(list, " ");
        if (size == length && strncasecmp(list, word, length) == 0)
            return true;
    }
    return false;
}

static bool has_trait(const cJSON *seed, const char *trait)
{
    return lists_word(json_text_or(seed, "traits", ""), trait, strlen(trait));
}

static const struct language *language_from(const cJSON *seed)
{
    VEC_EACH (known, languages)
        if ((*known)->seed == seed)
            return *known;
    struct language *language = xmalloc(sizeof *language);
    *language = (struct language){
        .seed = seed,
        .word_marks = json_text_or(seed, "word_marks", ""),
        .sigils = json_text_or(seed, "sigils", ""),
        .key_marks = json_text_or(seed, "key_marks", ""),
        .any_case = has_trait(seed, "any-case"),
        .calls = has_trait(seed, "calls"),
        .capitals = has_trait(seed, "capitals"),
        .characters = has_trait(seed, "characters"),
        .tags = has_trait(seed, "tags"),
        .prose = has_trait(seed, "prose"),
    };
    read_lists(language, seed);
    const cJSON *all = json_get(asset_json("seeds/languages"), "languages");
    read_lists(language, json_get(all, json_text_or(seed, "extends", "")));
    VEC_PUSH(languages, language);
    return language;
}

struct lexer lexer_for(const char *name, size_t length)
{
    if (!length)
        return (struct lexer){0};
    JSON_EACH (seed, json_get(asset_json("seeds/languages"), "languages"))
        if (lists_word(seed->string, name, length) ||
            lists_word(json_text_or(seed, "aliases", ""), name, length))
            return (struct lexer){language_from(seed)};
    return (struct lexer){0};
}

struct scan {
    struct lexer *lexer;
    const struct language *language;
    const char *start, *at, *end;
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80);
}

static char ahead(const struct scan *scan, size_t count)
{
    return (char)(count < (size_t)(scan->end - scan->at) ? scan->at[count] : 0);
}

static char behind(const struct scan *scan, size_t count)
{
    return (char)(count <= (size_t)(scan->at - scan->start) ? *(scan->at - count) : ' ');
}

static bool sees(const struct scan *scan, const char *text)
{
    size_t same = 0;
    while (text[same] && ahead(scan, same) == text[same])
        same++;
    return !text[same];
}

/* Whether what was just read names a value, as in `name:`, but not `http://`. */
static bool was_key(const struct scan *scan, bool quoted)
{
    size_t at = 0;
    while (ahead(scan, at) == ' ')
        at++;
    return is_among(ahead(scan, at), scan->language->key_marks) &&
           (quoted || ahead(scan, at) != ':' || ahead(scan, at + 1) <= ' ');
}

static enum style read_region(struct scan *scan)
{
    const struct region *region = scan->lexer->region;
    while (scan->at < scan->end) {
        if (region->close && sees(scan, region->close)) {
            scan->at += strlen(region->close);
            scan->lexer->region = NULL;
            break;
        }
        scan->at += !region->raw && *scan->at == '\\' && ahead(scan, 1) ? 2 : 1;
    }
    return region->style == STYLE_STRING && was_key(scan, true) ? STYLE_FUNCTION : region->style;
}

/* Not the # of $# or a#b, nor an apostrophe in a word or between tags. */
static bool opens(const struct scan *scan, const struct region *region)
{
    if (!sees(scan, region->open))
        return false;
    if (region->style == STYLE_COMMENT)
        return *region->open != '#' || is_among(behind(scan, 1), " \t");
    if (scan->language->tags)
        return scan->lexer->in_tag;
    return !scan->language->prose || !is_letter(behind(scan, 1));
}

/* The length of a literal such as 'a' or '\n', which a lifetime such as 'a is not. */
static size_t character_length(const struct scan *scan)
{
    size_t at = 2;
    if (ahead(scan, 1) == '\\')
        for (at = 3; at < LONGEST_CHARACTER && ahead(scan, at) != '\'';)
            at++;
    while (ahead(scan, at) & 0x80)
        at++;
    return *scan->at == '\'' && ahead(scan, at) == '\'' ? at + 1 : 0;
}

static enum style listed_style(const struct language *language, const char *word, size_t length)
{
    char key[LONGEST_WORD] = {0};
    for (size_t i = 0; length < sizeof key && i < length; i++)
        key[i] =
            (char)(word[i] | (language->any_case && word[i] >= 'A' && word[i] <= 'Z' ? 0x20 : 0));
    ssize_t found = index_find(&language->words, key);
    return found < 0 ? STYLE_TEXT : (enum style)found;
}

static enum style read_word(struct scan *scan)
{
    const struct language *language = scan->language;
    const char *word = scan->at;
    char before = behind(scan, 1);
    bool names_tag = before == '<' || (before == '/' && behind(scan, 2) == '<');
    bool has_lower = false;
    for (scan->at++; is_letter(ahead(scan, 0)) || is_digit(ahead(scan, 0)) ||
                     is_among(ahead(scan, 0), language->word_marks) ||
                     (is_digit(*word) && ahead(scan, 0) == '.' && is_digit(ahead(scan, 1)));
         scan->at++)
        has_lower |= *scan->at >= 'a';

    if (language->tags) {
        scan->lexer->in_tag |= names_tag;
        enum style inside = names_tag ? STYLE_KEYWORD : STYLE_FUNCTION;
        return scan->lexer->in_tag ? inside : STYLE_TEXT;
    }
    if (was_key(scan, false))
        return STYLE_FUNCTION;
    if (is_digit(*word))
        return STYLE_NUMBER;
    enum style listed = listed_style(language, word, (size_t)(scan->at - word));
    if (listed != STYLE_TEXT && before != '.')
        return listed;
    if (!is_letter(*word))
        return STYLE_TYPE;
    if (language->calls && ahead(scan, 0) == '(')
        return STYLE_FUNCTION;
    return language->capitals && *word >= 'A' && *word <= 'Z' && has_lower ? STYLE_TYPE
                                                                           : STYLE_TEXT;
}

static enum style read_token(struct scan *scan)
{
    const struct language *language = scan->language;
    if (scan->lexer->region)
        return read_region(scan);
    VEC_EACH (region, language->regions) {
        if (opens(scan, region)) {
            scan->lexer->region = region;
            scan->at += strlen(region->open);
            return read_region(scan);
        }
    }
    size_t character = language->characters ? character_length(scan) : 0;
    if (character) {
        scan->at += character;
        return STYLE_STRING;
    }
    if (is_letter(*scan->at) || is_digit(*scan->at) ||
        (is_among(*scan->at, language->sigils) && is_letter(ahead(scan, 1))))
        return read_word(scan);
    scan->lexer->in_tag &= *scan->at != '>';
    scan->at += *scan->at == '\\' && is_among(ahead(scan, 1), "\"'`") ? 2 : 1;
    return STYLE_TEXT;
}

static enum style line_style(const struct scan *scan)
{
    VEC_EACH (rule, scan->language->lines)
        if (sees(scan, rule->start))
            return rule->style;
    return STYLE_TEXT;
}

void lexer_add(struct lexer *lexer, struct flow *flow, const char *source, struct range range,
               bool ends_line)
{
    const char *start = source + range.start;
    struct scan scan = {lexer, lexer->language, start, start, source + range.end};
    if (scan.language && !lexer->in_line)
        lexer->line_style = line_style(&scan);
    lexer->in_line = !ends_line;

    enum style style = lexer->line_style;
    bool has_tokens = scan.language && scan.language->regions.count && style == STYLE_TEXT;
    while (has_tokens && scan.at < scan.end) {
        size_t at = (size_t)(scan.at - source);
        enum style next = read_token(&scan);
        if (next != style) {
            flow_copy(flow, style, source, (struct range){range.start, at});
            range.start = at;
            style = next;
        }
    }
    flow_copy(flow, style, source, range);
    if (ends_line && lexer->region && !lexer->region->spans_lines)
        lexer->region = NULL;
}

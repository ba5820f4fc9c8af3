/*
 * Ollama's Modelfile. Its extras have a list of values under each instruction that has no field,
 * such as "TEMPLATE" or "PARAMETER stop", and its example turns, in order, under "MESSAGE".
 */
#include <ctype.h>
#include <strings.h>
#include <utf8proc.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/foreign/role.h"

#define KNOWN                                                                                      \
    " FROM SYSTEM TEMPLATE ADAPTER LICENSE REQUIRES RENDERER PARSER DRAFT MESSAGE PARAMETER "
#define TRIPLE "\"\"\""
#define STAND_IN_MODEL "llama3.2"
enum { MOST_INSTRUCTIONS = 5000 };

static const struct {
    const char *instruction, *field;
} sampling[] = {
    {"PARAMETER temperature", "temperature"},
    {"PARAMETER top_p", "top_p"},
    {"PARAMETER num_predict", "max_tokens"},
};

/* Reading */

/* Where the word is in a name such as Modelfile, Modelfile-qwen3 or qwen3.modelfile. */
static const char *word_in(const char *base)
{
    for (const char *at = base; *at; at++)
        if (!strncasecmp(at, "Modelfile", strlen("Modelfile")))
            return at;
    return NULL;
}

static bool has_line(const char *text, const char *start)
{
    for (; *text; text += strcspn(text, "\n")) {
        text += strspn(text, " \t\n");
        if (!strncasecmp(text, start, strlen(start)))
            return true;
    }
    return false;
}

/* In capitals and between spaces, as in KNOWN. */
static char *spaced_capitals(const char *word)
{
    char *spaced = xformat(" %s ", word);
    for (char *c = spaced; *c; c++)
        *c = (char)toupper((unsigned char)*c);
    return spaced;
}

static char *read_word(const char **at)
{
    size_t length = strcspn(*at, " \t\n");
    char *word = xstrndup(*at, length);
    *at += length + strspn(*at + length, " \t");
    return word;
}

static bool opens_with_instruction(const char *text)
{
    while (*(text += strspn(text, " \t\n")) == '#')
        text += strcspn(text, "\n");
    AUTO_FREE char *word = read_word(&text);
    AUTO_FREE char *spaced = spaced_capitals(word);
    return strstr(KNOWN, spaced);
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    const char *base = filepath_name(path);
    bool named = word_in(base) && !format_has_suffix(path, ".md");
    if (!text)
        return named ? FIT_PLACE : FIT_NO;
    if (!strcasecmp(base, "Modelfile") || format_has_suffix(path, ".modelfile"))
        return FIT_PLACE;
    if (!opens_with_instruction(text) || !has_line(text, "FROM "))
        return FIT_NO;
    if (named)
        return FIT_PLACE;
    /* A Dockerfile also opens with FROM. */
    return has_line(text, "SYSTEM ") || has_line(text, "PARAMETER ") || has_line(text, "TEMPLATE ")
               ? FIT_CONTENT
               : FIT_NO;
}

static char *name_from(const char *path)
{
    const char *base = filepath_name(path), *word = word_in(base);
    if (!word)
        return role_stem(path);
    const char *after = word + strlen("Modelfile");
    after += strspn(after, "-_. ");
    size_t before = (size_t)(word - base);
    while (before && strchr("-_. ", base[before - 1]))
        before--;
    if (!before && (!*after || text_same(after, "txt")))
        return role_folder(path);
    struct buf name = {0};
    text_adopt(&name, before ? base : after, before ? before : strlen(after));
    return buf_take(&name);
}

static const char *without_spaces(const char *start, const char *end)
{
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return end;
}

/* A quote closes only at the end of a line. NULL if it never does. */
static char *read_value(const char **at)
{
    const char *start = *at;
    size_t quote = text_starts(start, TRIPLE) ? 3 : *start == '"';
    for (const char *line = start + quote;; line = *at + 1) {
        *at = line + strcspn(line, "\n");
        const char *end = without_spaces(line, *at);
        if ((size_t)(end - line) >= quote && !strncmp(end - quote, TRIPLE, quote))
            return xstrndup(start + quote, (size_t)(end - start) - 2 * quote);
        if (!**at)
            return NULL;
    }
}

/* An unknown word in capitals may be an instruction of another version. Any other is a slip. */
static bool read_instruction(const char **at, cJSON *kept, struct error *err)
{
    AUTO_FREE char *word = read_word(at);
    AUTO_FREE char *spaced = spaced_capitals(word);
    if (!strstr(KNOWN, spaced) && (word[strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")] || !word[1]))
        return fail(err,
                    "\"%.*s\" is not an instruction; put " TRIPLE " around a text of "
                    "several lines",
                    (int)text_fit(word, 40), word);
    bool message = text_same(spaced, " MESSAGE ");
    AUTO_FREE char *second =
        message || text_same(spaced, " PARAMETER ") ? read_word(at) : xstrdup("");
    AUTO_FREE char *value = read_value(at);
    if (!value)
        return fail(err, "the quote after %s is never closed at the end of a line", word);
    AUTO_FREE char *words = xformat("%s%s", spaced, message ? "" : second);
    AUTO_FREE char *key = text_trimmed(words);
    cJSON *item = json_push(json_array_at(kept, key), message ? json_object() : json_string(value));
    if (message) {
        json_set_text(item, "role", second);
        json_set_text(item, "content", value);
    }
    return true;
}

static bool read_lines(const char *text, cJSON *kept, struct error *err)
{
    size_t count = 0;
    for (const char *at = text; *(at += strspn(at, " \t\n"));) {
        const char *start = at;
        if (++count > MOST_INSTRUCTIONS)
            return fail(err, "%zu: more instructions and comments than the limit of %d",
                        format_line(text, start), MOST_INSTRUCTIONS);
        if (*at == '#') {
            at += strcspn(at, "\n");
            AUTO_FREE char *comment = xstrndup(start, (size_t)(without_spaces(start, at) - start));
            json_push(json_array_at(kept, ROLE_COMMENTS), json_string(comment));
        } else if (!read_instruction(&at, kept, err)) {
            return fail_in(err, "%zu", format_line(text, start));
        }
    }
    return true;
}

/* A persona has no example turns, so they end its prompt. */
static char *turns_as_text(const cJSON *kept)
{
    struct buf text = {0};
    JSON_EACH (turn, json_get(kept, "MESSAGE"))
        buf_format(&text, "%s\n%s: %s",
                   text.length ? "" : "The conversation so far:", json_text_or(turn, "role", ""),
                   json_text_or(turn, "content", ""));
    return buf_take(&text);
}

static const char *last_value(const cJSON *kept, const char *instruction)
{
    const cJSON *first = json_first(json_get(kept, instruction));
    return first ? cJSON_GetStringValue(first->prev) : NULL;
}

static bool read_modelfile(struct intake *intake, struct error *err)
{
    AUTO_JSON cJSON *kept = json_object();
    if (!read_lines(intake->text, kept, err))
        return false;
    if (!json_get(kept, "FROM") && !json_get(kept, "SYSTEM"))
        return fail(err, "1: there is neither FROM nor SYSTEM in this Modelfile");
    AUTO_BUF struct buf system = {0};
    json_join(&system, json_get(kept, "SYSTEM"), "\n\n");
    if (json_count(json_get(kept, "SYSTEM")) > 1)
        format_note(intake->notes, "Ollama uses only the last SYSTEM; the prompt has them all");
    json_set(kept, "SYSTEM", NULL);
    if (json_get(kept, "TEMPLATE"))
        format_note(intake->notes, "TEMPLATE is kept for export, and is not part of the prompt");

    AUTO_FREE char *name = name_from(intake->path);
    AUTO_FREE char *turns = turns_as_text(kept);
    cJSON *body = role_add(intake, name, buf_text(&system), turns);
    if (!text_blank(last_value(kept, "FROM")))
        json_set_text(body, "model", last_value(kept, "FROM"));
    for (size_t i = 0; i < COUNT(sampling); i++) {
        const char *value = last_value(kept, sampling[i].instruction);
        AUTO_JSON cJSON *number = value ? json_parse(value, NULL) : NULL;
        if (role_take_number(body, sampling[i].field, number))
            json_set(kept, sampling[i].instruction, NULL);
    }
    role_keep(body, intake->format, kept);
    return true;
}

/* Writing */

static bool would_close_early(const char *text)
{
    for (const char *at = text; (at = strstr(at, TRIPLE)); at++) {
        const char *rest = at + strlen(TRIPLE);
        if (strcspn(rest, "\r\n") <= strspn(rest, " \t") && strpbrk(rest, "\r\n"))
            return true;
    }
    return false;
}

/* Ollama's reader keeps only what Go calls printable, and white space in ASCII. */
static bool is_dropped(int32_t c)
{
    return !(c == ' ' || c == '\t' || c == '\n' || c == '\r') &&
           strchr("CZ", *utf8proc_category_string(c));
}

/* What Ollama will see of a text, so that nothing unseen can hide a closing quote. */
static char *printable(const char *text)
{
    struct buf seen = {0};
    for (size_t at = 0, length = strlen(text), size; at < length; at += size) {
        int32_t c;
        size = text_decode(text + at, length - at, &c);
        if (!is_dropped(c))
            buf_add(&seen, text + at, size);
    }
    return buf_take(&seen);
}

static void put_instruction(struct outlet *outlet, const char *instruction, const char *value)
{
    AUTO_FREE char *seen = printable(value);
    if (!text_same(seen, value))
        format_note(outlet->notes,
                    "Ollama drops characters that do not print, such as no-break "
                    "spaces and joiners, from %s",
                    instruction);
    bool mended = would_close_early(seen);
    for (char *at = seen; mended && (at = strstr(at, TRIPLE));)
        memset(at, '\'', strlen(TRIPLE));
    if (mended)
        format_note(outlet->notes,
                    "a Modelfile cannot hold a line that ends in " TRIPLE
                    ", so %s has ''' in place of each " TRIPLE,
                    instruction);
    const char *quote = *seen && !strpbrk(seen, "\" \t\r\n") ? "" : TRIPLE;
    buf_format(&outlet->text, "%s %s%s%s\n", instruction, quote, mended ? seen : value, quote);
}

static void put_kept(struct outlet *outlet, const cJSON *values)
{
    JSON_EACH (value, values) {
        const char *text = cJSON_IsString(value) ? value->valuestring : json_text(value, "content");
        AUTO_FREE char *words = xformat("%s %s", values->string, json_text_or(value, "role", ""));
        AUTO_FREE char *instruction = text_trimmed(words);
        if (text && !strpbrk(instruction, "\r\n"))
            put_instruction(outlet, instruction, text);
    }
}

static void put_model(struct outlet *outlet, cJSON *kept)
{
    const char *model = json_text(outlet->body, "model"), *was = last_value(kept, "FROM");
    const char *provider = json_text(outlet->body, "provider");
    struct doc *doc = provider && !was ? doc_find(provider_type, provider, NULL) : NULL;
    if (text_blank(model))
        model = doc ? json_text(doc_saved(doc), "model") : was;
    if (text_blank(model)) {
        model = STAND_IN_MODEL;
        format_note(outlet->notes, "it names no model and a Modelfile must, so FROM says %s",
                    model);
    }
    if (text_same(model, was))
        put_kept(outlet, json_get(kept, "FROM"));
    else
        put_instruction(outlet, "FROM", model);
    json_set(kept, "FROM", NULL);
}

static void write_modelfile(struct outlet *outlet)
{
    AUTO_JSON cJSON *kept = role_kept(outlet);
    AUTO_FREE char *turns = turns_as_text(kept);
    AUTO_FREE char *system = role_without_tail(outlet, turns);
    if (!system) {
        format_note(outlet->notes, "the example turns have changed, so they are written as part "
                                   "of SYSTEM");
        system = text_trimmed(outlet->prompt);
        json_set(kept, "MESSAGE", NULL);
    }
    role_write_comments(&outlet->text, kept);
    put_model(outlet, kept);
    for (size_t i = 0; i < COUNT(sampling); i++) {
        if (!json_get(outlet->body, sampling[i].field))
            continue;
        AUTO_FREE char *number = json_print(json_get(outlet->body, sampling[i].field));
        put_instruction(outlet, sampling[i].instruction, number);
        json_set(kept, sampling[i].instruction, NULL);
    }
    if (*system)
        put_instruction(outlet, "SYSTEM", system);
    JSON_EACH (values, kept)
        put_kept(outlet, values);
}

const struct format modelfile_format = {"modelfile",
                                        fits,
                                        read_modelfile,
                                        write_modelfile,
                                        .expresses = " model temperature top_p max_tokens ",
                                        .file_name = "%s.Modelfile"};

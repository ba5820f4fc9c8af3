/*
 * Character cards, V1 to V3, as JSON or inside a PNG. The prompt is the card's fields under
 * headings, with its macros filled in. The card itself is kept whole, so that writing changes only
 * the fields whose sections were edited.
 */
#include <strings.h>

#include "core/base/base64.h"
#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/formats/foreign/png.h"
#include "core/formats/format.h"
#include "core/formats/json_size.h"
#include "core/formats/yaml.h"

#define FORMAT "character-card"

/* A section of the prompt, and the field that it stands for. */
struct section {
    char *heading; /* a whole line; empty for the first section */
    cJSON *owner;
    const char *key;
};

struct sections {
    VEC(struct section) all;
    const char *character;
};

static void sections_free(struct sections *sections)
{
    VEC_EACH (section, sections->all)
        free(section->heading);
    VEC_FREE(sections->all);
}
#define AUTO_SECTIONS __attribute__((cleanup(sections_free)))

static cJSON *data_of(cJSON *card)
{
    return cJSON_IsObject(json_get(card, "data")) ? json_get(card, "data") : card;
}

/* `early` is the field's name in cards from before V1. */
static struct section field_of(cJSON *card, const char *key, const char *early)
{
    cJSON *data = data_of(card);
    if (!json_get(data, key) && json_text(card, key))
        return (struct section){.owner = card, .key = key};
    bool is_early = text_blank(json_text(data, key)) && json_text(data, early);
    return (struct section){.owner = data, .key = is_early ? early : key};
}

static const char *text_of(struct section field)
{
    return json_text_or(field.owner, field.key, "");
}

static void add_section(struct sections *sections, const char *title, struct section field)
{
    field.heading = *title ? xformat("# %s\n", title) : xstrdup("");
    VEC_PUSH(sections->all, field);
}

static void add_lore(struct sections *sections, cJSON *entry)
{
    if (!json_text(entry, "content") || cJSON_IsFalse(json_get(entry, "enabled")))
        return;
    AUTO_BUF struct buf keys = {0};
    json_join(&keys, json_get(entry, "keys"), ", ");
    AUTO_FREE char *title = xformat("Lore%s%s", keys.length ? ": " : "", buf_text(&keys));
    add_section(sections, title, (struct section){.owner = entry, .key = "content"});
}

static struct sections sections_of(cJSON *card)
{
    static const char *const fields[][3] = {
        {"", "system_prompt"},
        {"Character", "description", "char_persona"},
        {"Personality", "personality"},
        {"Scenario", "scenario", "world_scenario"},
        {"Example dialogue", "mes_example", "example_dialogue"},
        {"Opening message", "first_mes", "char_greeting"},
    };
    cJSON *data = data_of(card), *note = json_get(json_get(data, "extensions"), "depth_prompt");
    struct sections sections = {.character = json_text(data, "nickname")};
    if (text_blank(sections.character))
        sections.character = text_of(field_of(card, "name", "char_name"));
    for (size_t i = 0; i < COUNT(fields); i++)
        add_section(&sections, fields[i][0], field_of(card, fields[i][1], fields[i][2]));
    JSON_EACH (entry, json_get(json_get(data, "character_book"), "entries"))
        add_lore(&sections, entry);
    if (json_text(note, "prompt"))
        add_section(&sections, "Character note", (struct section){.owner = note, .key = "prompt"});
    add_section(&sections, "Final instructions", field_of(card, "post_history_instructions", NULL));
    return sections;
}

/* Appends what the text starts with, or what that stands for. Returns the bytes used. */
static size_t put_piece(struct buf *out, const char *text, const char *character)
{
    const char *const macros[][2] = {
        {"{{char}}", character}, {"<bot>", character}, {"<char>", character}, {"{{user}}", "User"},
        {"<user>", "User"},      {"{{original}}", ""}, {"\r\n", "\n"},
    };
    for (size_t i = 0; i < COUNT(macros); i++) {
        if (*text == *macros[i][0] && !strncasecmp(text, macros[i][0], strlen(macros[i][0]))) {
            buf_put(out, macros[i][1]);
            return strlen(macros[i][0]);
        }
    }
    size_t length = 1 + strcspn(text + 1, "{<\r");
    buf_add(out, text, length);
    return length;
}

/* With its heading and no last line end; empty if the field is. */
static char *section_text(const struct sections *sections, const struct section *section)
{
    AUTO_BUF struct buf filled = {0};
    const char *text = text_of(*section);
    /* V3's decorators tell a program when to use an entry. */
    while (text_same(section->key, "content") && text_starts(text, "@@") && strchr(text, '\n'))
        text = strchr(text, '\n') + 1;
    /* A long name in place of every macro could fill any memory. */
    while (*text && filled.length <= YAML_LIMIT)
        text += put_piece(&filled, text, sections->character);
    if (filled.length > YAML_LIMIT)
        return buf_take(&filled);
    AUTO_FREE char *words = text_trimmed(buf_text(&filled));
    bool bare =
        !*words || (section == &VEC_LAST(sections->all) && text_starts(words, COMPILED_TITLE));
    return xformat("%s%s", bare ? "" : section->heading, words);
}

static char *prompt_of(cJSON *card)
{
    AUTO_SECTIONS struct sections sections = sections_of(card);
    struct buf prompt = {0};
    VEC_EACH (section, sections.all) {
        if (prompt.length > YAML_LIMIT)
            break;
        AUTO_FREE char *text = section_text(&sections, section);
        if (*text)
            buf_format(&prompt, "%s%s\n", prompt.length ? "\n" : "", text);
    }
    return buf_take(&prompt);
}

static bool has_card_keys(const cJSON *json)
{
    static const char *const keys[] = {"first_mes", "mes_example", "char_persona", "char_greeting"};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (json_text(json, keys[i]) || json_text(json_get(json, "data"), keys[i]))
            return true;
    return text_starts(json_text_or(json, "spec", ""), "chara_card") ||
           (json_text(json, "name") &&
            (json_text(json, "personality") || json_text(json, "scenario")));
}

/* One that is not valid JSON still counts, so that its fault is reported. */
static bool is_card(const char *text)
{
    text += text_mark_length(text);
    text += strspn(text, " \t\r\n");
    if (*text != '{')
        return false;
    AUTO_JSON cJSON *json =
        json_size_check(text, strlen(text), NULL) ? json_parse(text, NULL) : NULL;
    return json ? has_card_keys(json)
                : strstr(text, "\"chara_card_v") || strstr(text, "\"first_mes\"");
}

static const cJSON *chunk_of(const cJSON *texts)
{
    return json_get(texts, "ccv3") ? json_get(texts, "ccv3") : json_get(texts, "chara");
}

/* Cards have no place of their own, and most pictures and JSON files are not cards. */
static bool holds_card(const char *path)
{
    AUTO_BUF struct buf bytes = {0};
    if (!file_read(path, YAML_LIMIT, &bytes, NULL))
        return false;
    if (!text_starts(buf_text(&bytes), PNG_MAGIC))
        return is_card(buf_text(&bytes));
    AUTO_JSON cJSON *texts = png_texts(&bytes, NULL);
    return !texts || chunk_of(texts);
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    bool named = format_has_suffix(path, ".json") || format_has_suffix(path, ".png");
    if (!(text ? is_card(text) : named && holds_card(path)))
        return FIT_NO;
    return named ? FIT_PLACE : FIT_CONTENT;
}

static bool unpack(const struct buf *png, struct buf *json, struct error *err)
{
    AUTO_JSON cJSON *texts = png_texts(png, err);
    const cJSON *chunk = chunk_of(texts);
    if (!chunk)
        return texts && fail(err, "this PNG holds no character card; editing or uploading a "
                                  "picture often strips it");
    if (!cJSON_IsString(chunk))
        return fail(err, "the card in this PNG is compressed; save it as JSON and import that");
    if (!base64_decode(json, chunk->valuestring, strlen(chunk->valuestring)))
        return fail(err, "the card in this PNG is damaged: it is not base64");
    return text_valid(buf_text(json), json->length) == json->length ||
           fail(err, "the card in this PNG is not UTF-8 text");
}

static size_t line_of_fault(const char *text)
{
    const char *stop = text;
    cJSON_Delete(cJSON_ParseWithOpts(text, &stop, true));
    return format_line(text, stop);
}

static bool parse(const struct intake *intake, cJSON **card, struct error *err)
{
    if (intake->text) {
        if (!json_size_check(intake->text, strlen(intake->text), err))
            return fail_in(err, "1");
        *card = json_parse(intake->text, err);
        return *card || fail_in(err, "%zu", line_of_fault(intake->text));
    }
    AUTO_BUF struct buf json = {0};
    if (!unpack(intake->bytes, &json, err) || !json_size_check(json.data, json.length, err))
        return fail_in(err, "1");
    *card = json_parse_bytes(buf_text(&json), json.length, err);
    return *card || fail_in(err, "1: the card in this PNG is damaged");
}

static void note_differences(cJSON *card, const char *prompt, cJSON *notes)
{
    if (json_first(json_get(json_get(data_of(card), "character_book"), "entries")))
        format_note(notes, "its enabled lorebook entries are always sent, not only on keywords");
    if (strstr(prompt, "{{"))
        format_note(notes, "macros other than {{char}}, {{user}} and {{original}} stay as written");
}

static bool read_card(struct intake *intake, struct error *err)
{
    AUTO_JSON cJSON *card = NULL;
    if (!parse(intake, &card, err))
        return false;
    if (!yaml_holds(card, err))
        return fail_in(err, "1");
    struct section name = field_of(card, "name", "char_name");
    if (!has_card_keys(card) && text_blank(text_of(name)))
        return fail(err, "1: this JSON is no character card: it has no \"spec\" and no \"name\"");
    if (text_blank(text_of(name))) {
        const char *base = filepath_name(intake->path);
        AUTO_FREE char *stem = xstrndup(base, strcspn(base, "."));
        json_set_text(name.owner, name.key, *stem ? stem : "character");
    }
    AUTO_FREE char *prompt = prompt_of(card);
    if (strlen(prompt) > YAML_LIMIT)
        return fail(err,
                    "1: with its macros filled in, the prompt is larger than the limit of %d MiB",
                    YAML_LIMIT >> 20);
    cJSON *body = json_push(intake->documents, json_object());
    json_set_text(body, "type", "persona");
    json_set_text(body, "name", text_of(name));
    json_set_text(body, "description", text_of(field_of(card, "creator_notes", NULL)));
    json_set_text(body, "prompt", prompt);
    json_set(json_object_at(body, "extras"), FORMAT, json_copy(card));
    note_differences(card, prompt, intake->notes);
    return true;
}

/* Later cards repeat V1's fields at the top, for programs that know no better. */
static void set_field(cJSON *card, struct section field, const char *text)
{
    AUTO_FREE char *old = text_trimmed(text_of(field));
    AUTO_FREE char *new = text_trimmed(text);
    if (text_same(old, new))
        return;
    if (field.owner == data_of(card) && json_text(card, field.key))
        json_set_text(card, field.key, new);
    json_set_text(field.owner, field.key, new);
}

static bool opens(const struct sections *sections, const struct section *section, const char *text)
{
    return text_starts(text, section->heading) ||
           (section == &VEC_LAST(sections->all) && text_starts(text, COMPILED_TITLE));
}

/* Where the first heading of a section after `section` is, or else the end. */
static const char *section_end(const struct sections *sections, const struct section *section,
                               const char *text)
{
    for (; *text; text += strspn(text, "\n")) {
        for (const struct section *later = section + 1;
             *text == '#' && later <= &VEC_LAST(sections->all); later++)
            if (opens(sections, later, text))
                return text;
        text += strcspn(text, "\n");
    }
    return text;
}

static void take_edits(cJSON *card, const char *prompt)
{
    AUTO_SECTIONS struct sections sections = sections_of(card);
    VEC_EACH (section, sections.all) {
        AUTO_FREE char *was = section_text(&sections, section);
        /* A field may have a line like one of our headings, so what it held is skipped first. */
        size_t known = text_starts(prompt, was) ? strlen(was) : 0;
        bool present = opens(&sections, section, prompt);
        size_t heading = text_starts(prompt, section->heading) ? strlen(section->heading) : 0;
        const char *end =
            present ? section_end(&sections, section, prompt + MAX(known, heading)) : prompt;
        AUTO_FREE char *whole = xstrndup(prompt, (size_t)(end - prompt));
        AUTO_FREE char *now = text_trimmed(whole);
        if (!text_same(now, was))
            set_field(card, *section, whole + heading);
        prompt = end;
    }
}

/* Takes the data. */
static cJSON *as_version_2(cJSON *data)
{
    static const char *const texts[] = {
        "name",
        "description",
        "personality",
        "scenario",
        "first_mes",
        "mes_example",
        "creator_notes",
        "system_prompt",
        "creator",
        "post_history_instructions",
        "character_version",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        if (!json_get(data, texts[i]))
            json_set_text(data, texts[i], "");
    json_array_at(data, "alternate_greetings");
    json_array_at(data, "tags");
    json_object_at(data, "extensions");
    cJSON *card = json_object();
    json_set_text(card, "spec", "chara_card_v2");
    json_set_text(card, "spec_version", "2.0");
    json_set(card, "data", data);
    return card;
}

static void write_card(struct outlet *outlet)
{
    bool kept = cJSON_IsObject(outlet->extras);
    AUTO_JSON cJSON *card = kept ? json_copy(outlet->extras) : json_object();
    set_field(card, field_of(card, "name", "char_name"), json_text_or(outlet->body, "name", ""));
    set_field(card, field_of(card, "creator_notes", NULL),
              json_text_or(outlet->body, "description", ""));
    AUTO_FREE char *unedited = prompt_of(card);
    if (!kept)
        set_field(card, field_of(card, "system_prompt", NULL), outlet->prompt);
    else if (!text_same(unedited, outlet->prompt))
        take_edits(card, outlet->prompt);
    /* A V1 card that has gained a field has gained one that only V2 has. */
    if (!kept || (data_of(card) == card && json_count(card) > json_count(outlet->extras)))
        card = as_version_2(card);
    AUTO_FREE char *text = json_pretty(card);
    buf_format(&outlet->text, "%s\n", text);
}

const struct format character_card_format = {
    FORMAT, fits, read_card, write_card, " description ", "%s.json", .magic = PNG_MAGIC,
};

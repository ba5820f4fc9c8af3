#include "cli/complete.h"

#include <ctype.h>
#include <unistd.h>

#include "capabilities/tools.h"
#include "capabilities/toolsets.h"
#include "cli/options.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/archive.h"
#include "core/formats/format.h"
#include "core/runs/runs.h"
#include "core/skills/layers.h"
#include "core/store/db.h"
#include "core/store/home.h"

enum { LONGEST_DESCRIPTION = 72, RECENT_CONVERSATIONS = 50 };

/* What the finished words say. */
struct line {
    const struct verb *verb; /* the first row until one is named; NULL for an unknown one */
    char *type;              /* the first word after the command's name, or NULL */
    size_t count;            /* of such words */
    const struct option_use *waiting; /* for its value */
    const struct doctype *page;       /* of the page that an option opens */
    const char *partial;              /* the word being completed, less any --option= */
    bool options_ended;
};

static void offer(struct shell_completion *out, const char *value, const char *description)
{
    AUTO_FREE char *first = xstrndup(description, MIN(strcspn(description, "\t\r\n"),
                                                      text_fit(description, LONGEST_DESCRIPTION)));
    AUTO_BUF struct buf shown = {0};
    text_harmless(&shown, first, strlen(first));
    cJSON_AddItemToObject(out->values, value, json_string(buf_text(&shown)));
}

/* The command's option that `word` spells, alone or before an equals sign. */
static const struct option_use *find_option(const struct verb *verb, const char *word)
{
    size_t place = 0, length = strcspn(word, "=");
    for (const struct option_use *use; (use = options_next(verb, &place));) {
        if (text_starts(word, "--")
                ? length == 2 + strlen(use->name) && text_starts(word + 2, use->name)
                : *word == '-' && word[strlen(word) - 1] == use->letter)
            return use;
    }
    return NULL;
}

/* The type before any slash. */
static const struct doctype *page_type(const char *value)
{
    AUTO_FREE char *noun = xstrndup(value, strcspn(value, "/"));
    return doctype_find(noun, NULL);
}

static void take_value(struct line *line, const struct option_use *use, const char *value)
{
    if (text_same(use->name, "page"))
        line->page = page_type(value);
    else if (text_same(use->name, "map") || text_same(use->name, "persona"))
        line->page = page_type(use->name);
}

static void read_word(struct line *line, char *word)
{
    if (line->waiting) {
        take_value(line, line->waiting, word);
        line->waiting = NULL;
    } else if (line->options_ended || *word != '-' || !word[1]) {
        if (line->verb == verbs)
            line->verb = verbs_find(word, NULL);
        else if (!line->count++)
            line->type = word;
    } else {
        line->options_ended = text_same(word, "--");
        const struct option_use *use = find_option(line->verb, word);
        if (use && use->value && strchr(word, '='))
            take_value(line, use, strchr(word, '=') + 1);
        else if (use && use->value)
            line->waiting = use;
    }
}

static bool names_conversations(const struct line *line)
{
    char *word = line->type;
    return word && command_names_conversations(&(struct arguments){.words = &word, .count = 1});
}

static const struct doctype *named_type(const struct line *line)
{
    return line->type ? doctype_find(line->type, NULL) : NULL;
}

static void offer_types(struct shell_completion *out, const struct line *line)
{
    command_fn *run = line->verb->run;
    for (const struct doctype *type = doctypes; type->name; type++)
        if (run != command_compile || type == persona_type || type == map_type)
            offer(out, type->name, json_text(doctype_schema(type), "description"));
    if (run == command_list || run == command_export)
        offer(out, "conversation", "What was said.");
}

/* Completing never makes one. */
static bool open_store(void)
{
    struct error err;
    AUTO_FREE char *path = home_find(&err) ? home_path(DB_FILE) : NULL;
    return path && access(path, F_OK) == 0 && db_open(&err);
}

/* With no type, the latest conversations. */
static void offer_saved(struct shell_completion *out, const struct doctype *type)
{
    if (!open_store())
        return;
    struct docs docs = type ? docs_of(type) : (struct docs){0};
    VEC_EACH (doc, docs)
        offer(out, (*doc)->name, "");
    AUTO_JSON cJSON *conversations = type ? NULL : archive_list(0, RECENT_CONVERSATIONS);
    JSON_EACH (entry, conversations) {
        AUTO_FREE char *id = xformat("%ld", json_long(entry, "id", 0));
        offer(out, id, json_text_or(entry, "title", ""));
    }
    db_close();
}

static void offer_formats(struct shell_completion *out, const struct line *line)
{
    bool reading = line->verb->run == command_import;
    if (!reading && names_conversations(line)) {
        offer(out, "markdown", "");
        offer(out, "json", "");
        return;
    }
    const struct doctype *type = named_type(line);
    for (const struct format *const *format = formats; *format; format++)
        if (reading ? (*format)->read != NULL : format_writes(*format, type ? type : map_type))
            offer(out, (*format)->name, "");
}

/* A service's tools are those that it last listed: nothing is started. */
static void offer_tools(struct shell_completion *out, const struct line *line)
{
    struct error err;
    if (!tools_load(&err))
        return;
    bool stored = open_store();
    const char *scope = line->page ? toolsets_scope_of(line->page) : NULL;
    struct tools tools = stored ? tools_in(VIEW_SAVED) : tools_built_in();
    VEC_EACH (tool, tools)
        if (!scope || !tool->scope || text_same(tool->scope, scope))
            offer(out, tool->name, tool_description(tool));
    if (stored)
        db_close();
}

static void offer_pages(struct shell_completion *out, const struct line *line)
{
    const struct doctype *named = page_type(line->partial);
    if (!strchr(line->partial, '/') || !named) {
        for (const struct doctype *type = doctypes; type->name; type++)
            offer(out, type->name, json_text(doctype_schema(type), "description"));
    } else if (open_store()) {
        struct docs docs = docs_of(named);
        VEC_EACH (doc, docs) {
            AUTO_FREE char *page =
                xformat("%.*s/%s", (int)strcspn(line->partial, "/"), line->partial, (*doc)->name);
            offer(out, page, "");
        }
        db_close();
    }
}

/* With those of the folder and the built-in ones, which are not documents. */
static void offer_skills(struct shell_completion *out)
{
    struct error err;
    if (!tools_load(&err) || !open_store())
        return;
    AUTO_SKILLS struct skills skills = skills_list(VIEW_SAVED);
    VEC_EACH (skill, skills)
        offer(out, skill->name, json_text_or(skill->body, "description", ""));
    db_close();
}

static void offer_commands(struct shell_completion *out)
{
    for (const struct verb *verb = verbs + 1; verb->name; verb++)
        offer(out, verb->name, verb->summary);
}

static void offer_names(struct shell_completion *out, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        offer(out, names[i], "");
}

/* A type's name in capitals stands for one of its documents. Free text has nothing to offer. */
static void fill(struct shell_completion *out, const struct line *line, const char *placeholder)
{
    AUTO_FREE char *lower = text_folded(placeholder);
    const struct doctype *type =
        text_same(placeholder, "NAME") ? named_type(line) : doctype_find(lower, NULL);
    bool is_folder = line->verb->run == command_code && type == project_type &&
                     (*line->partial == '.' || strchr(line->partial, '/'));
    if (is_folder || text_same(placeholder, "DIR"))
        out->kind = COMPLETE_FOLDERS;
    else if (type == skill_type &&
             (line->verb->run == command_show || line->verb->run == command_export))
        offer_skills(out);
    else if (type || (text_same(placeholder, "NAME") && names_conversations(line)))
        offer_saved(out, type);
    else if (text_same(placeholder, "TYPE"))
        offer_types(out, line);
    else if (text_same(placeholder, "TYPE/NAME"))
        offer_pages(out, line);
    else if (text_same(placeholder, "FORMAT"))
        offer_formats(out, line);
    else if (text_same(placeholder, "COMMAND"))
        offer_commands(out);
    else if (text_same(placeholder, "KIND"))
        offer_names(out, run_kind_names, RUN_KINDS);
    else if (text_same(placeholder, "STATUS"))
        offer_names(out, run_status_names, RUN_STATUSES);
    else if (text_same(placeholder, "TOOL"))
        offer_tools(out, line);
    else if (text_same(placeholder, "FILE") || text_same(placeholder, "PATH"))
        out->kind = COMPLETE_FILES;
}

/* Finds the next word among the command's, as verbs.h describes them. */
static void offer_word(struct shell_completion *out, const struct line *line)
{
    AUTO_FREE char *words = xstrdup(line->verb->words);
    size_t place = 0;
    for (char *rest, *word = strtok_r(words, " []|", &rest); word;
         word = strtok_r(NULL, " []|", &rest)) {
        bool repeats = strstr(line->verb->words, "...");
        word[strcspn(word, ".")] = '\0';
        if (islower((unsigned char)*word)) {
            if (place == line->count)
                offer(out, word, "");
        } else if (*word && (place++ == line->count || (repeats && place <= line->count))) {
            fill(out, line, word);
        }
    }
}

static void offer_options(struct shell_completion *out, const struct verb *verb)
{
    size_t place = 0;
    for (const struct option_use *use; (use = options_next(verb, &place));) {
        AUTO_FREE char *spelt = xformat("--%s", use->name);
        offer(out, spelt, use->summary);
    }
}

struct shell_completion complete(char *const *words, size_t count)
{
    struct shell_completion out = {.values = json_object()};
    struct line line = {verbs};
    for (size_t i = 0; i + 1 < count && line.verb; i++)
        read_word(&line, words[i]);
    if (!line.verb)
        return out;

    const char *last = words[count - 1];
    bool is_option = *last == '-' && !line.options_ended;
    line.partial = is_option && strchr(last, '=') ? strchr(last, '=') + 1 : last;
    if (line.waiting) {
        fill(&out, &line, line.waiting->value);
    } else if (is_option && strchr(last, '=')) {
        const struct option_use *use = find_option(line.verb, last);
        out.lead = strcspn(last, "=") + 1;
        if (use && use->value)
            fill(&out, &line, use->value);
    } else if (is_option) {
        offer_options(&out, line.verb);
    } else if (line.verb == verbs) {
        offer_commands(&out);
    } else {
        offer_word(&out, &line);
    }
    return out;
}

void complete_put_kind(struct buf *out, const struct shell_completion *completion)
{
    static const char *const names[] = {"words\n", "files\n", "folders\n"};
    buf_put(out, names[completion->kind]);
}

enum status complete_print(char *const *words, size_t count)
{
    struct shell_completion completion = complete(words, count);
    AUTO_JSON cJSON *values = completion.values;
    AUTO_BUF struct buf out = {0};
    complete_put_kind(&out, &completion);
    JSON_EACH (value, values)
        buf_format(&out, "%.*s%s\t%s\n", (int)completion.lead, words[count - 1], value->string,
                   value->valuestring);
    output_text(out.data);
    return STATUS_OK;
}

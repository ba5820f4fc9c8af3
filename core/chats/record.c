#include "core/chats/record.h"

#include <stdio.h>

#include "core/base/text.h"
#include "core/providers/secrets.h"

#define SPACES " \t\r\n"
enum { LONGEST_TAG = 40 };

static const char injected_tags[] =
    " system-reminder local-command-caveat local-command-stdout local-command-stderr"
    " command-message task-notification ide_opened_file ide_selection user-prompt-submit-hook"
    " bash-stdout bash-stderr environment_context user_instructions turn_aborted skill"
    " subagent_notification ";
/* These wrap what the user typed. */
static const char typed_tags[] = " command-name command-args bash-input ";

bool record_among(const char *word, const char *list)
{
    size_t length = word && !strchr(word, ' ') ? strlen(word) : 0;
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static char *scrubbed(const struct chatlog_pass *pass, const char *text)
{
    struct buf clean = {0};
    buf_put(&clean, text);
    secrets_scrub_with(pass->keys, &clean);
    return buf_take(&clean);
}

static void set_line(const struct chatlog_pass *pass, char **slot, const char *text)
{
    AUTO_FREE char *clean = scrubbed(pass, text);
    free(*slot);
    *slot = chatlog_line(clean);
}

void record_title(struct chatlog_pass *pass, enum chatlog_title from, const char *title)
{
    if (!title || text_blank(title) || from < pass->log->title_from)
        return;
    pass->log->title_from = from;
    set_line(pass, &pass->log->title, title);
}

void record_folder(struct chatlog_pass *pass, const char *folder)
{
    if (folder && !pass->log->folder)
        set_line(pass, &pass->log->folder, folder);
}

static void emit(struct chatlog_pass *pass, enum said_kind kind, const char *text)
{
    if (pass->ended || text_blank(text))
        return;
    /* A chat that opens with a command such as /clear is better known by what follows. */
    const struct chatlog *log = pass->log;
    if (kind == SAID_USER && (!log->title || *log->title == '/'))
        record_title(pass, TITLE_FIRST_WORDS, text);
    if (!pass->visit)
        return;
    AUTO_FREE char *clean = scrubbed(pass, text);
    pass->ended = !pass->visit(pass->context, &(struct said){kind, "", clean, clean});
}

struct element {
    char tag[LONGEST_TAG + 1];
    const char *inside, *closing, *end;
};

/* Whether the text starts with a whole element of one of the programs' own kinds. */
static bool read_element(const char *at, struct element *element)
{
    size_t length = *at == '<' ? strspn(at + 1, "abcdefghijklmnopqrstuvwxyz_-") : 0;
    if (!length || length > LONGEST_TAG || at[length + 1] != '>')
        return false;
    snprintf(element->tag, sizeof element->tag, "%.*s", (int)length, at + 1);
    if (!record_among(element->tag, injected_tags) && !record_among(element->tag, typed_tags))
        return false;
    AUTO_FREE char *closing = xformat("</%s>", element->tag);
    element->inside = at + length + 2;
    element->closing = strstr(element->inside, closing);
    element->end = element->closing ? element->closing + strlen(closing) : NULL;
    return element->end;
}

static void emit_user(struct chatlog_pass *pass, const char *text)
{
    if (text_starts(text, "# AGENTS.md instructions for ")) {
        emit(pass, SAID_CONTEXT, text);
        return;
    }
    AUTO_BUF struct buf typed = {0};
    AUTO_BUF struct buf injected = {0};
    struct element element;
    for (const char *at; read_element(at = text + strspn(text, SPACES), &element);) {
        bool own = record_among(element.tag, typed_tags);
        const char *start = own ? element.inside : at, *end = own ? element.closing : element.end;
        AUTO_FREE char *part = xstrndup(start, (size_t)(end - start));
        buf_join(own ? &typed : &injected, own ? " " : "\n", part);
        text = element.end;
    }
    const char *after = strstr(text, "\n<system-reminder>");
    if (after && read_element(after + 1, &element) && text_blank(element.end))
        buf_join(&injected, "\n", after + 1);
    else
        after = text + strlen(text);
    buf_add(&typed, text, (size_t)(after - text));
    AUTO_FREE char *words = text_trimmed(typed.data);
    emit(pass, SAID_CONTEXT, buf_text(&injected));
    emit(pass, SAID_USER, words);
}

void record_text(struct chatlog_pass *pass, enum said_kind kind, const char *text)
{
    if (text && kind == SAID_USER)
        emit_user(pass, text);
    else if (text)
        emit(pass, kind, text);
}

bool record_content(struct chatlog_pass *pass, enum said_kind kind, const cJSON *content)
{
    const char *type = json_text(content, "type");
    const char *text = record_among(type, " image input_image ") ? "[image]"
                       : record_among(type, " document input_file ")
                           ? "[document]"
                           : json_text_or(content, "text", cJSON_GetStringValue(content));
    record_text(pass, kind, text);
    bool known = text || cJSON_IsArray(content);
    JSON_EACH (block, cJSON_IsArray(content) ? content : NULL)
        known &= record_content(pass, kind, block);
    return known;
}

/* A line for each member, with its text as it is rather than escaped. */
static void put_value(struct buf *out, const cJSON *value, bool bare)
{
    if (cJSON_IsString(value)) {
        buf_put(out, value->valuestring);
    } else if (!cJSON_IsArray(value) && !cJSON_IsObject(value)) {
        AUTO_FREE char *scalar = json_print(value);
        buf_put(out, scalar);
    }
    JSON_EACH (member, value) {
        if (member != value->child)
            buf_char(out, cJSON_IsString(member) && !member->string ? ' ' : '\n');
        if (member->string && !bare)
            buf_format(out, "%s: ", member->string);
        put_value(out, member, bare);
    }
}

static char *flatten(const struct chatlog_pass *pass, const cJSON *arguments, bool bare)
{
    struct buf lines = {0};
    if (arguments)
        put_value(&lines, arguments, bare);
    secrets_scrub_with(pass->keys, &lines);
    return buf_take(&lines);
}

void record_call(struct chatlog_pass *pass, const char *tool, const cJSON *arguments)
{
    if (pass->ended || !pass->visit)
        return;
    const char *json = cJSON_GetStringValue(arguments);
    AUTO_JSON cJSON *inner = json && *json == '{' ? record_parse(json, strlen(json)) : NULL;
    AUTO_FREE char *text = flatten(pass, inner ? inner : arguments, false);
    AUTO_FREE char *words = flatten(pass, inner ? inner : arguments, true);
    AUTO_FREE char *name = NULL;
    set_line(pass, &name, tool ? tool : "tool");
    pass->ended = !pass->visit(pass->context, &(struct said){SAID_CALL, name, text, words});
}

cJSON *record_parse(const char *bytes, size_t length)
{
    enum { MOST_VALUES = 1 << 20 };
    size_t values = 0;
    for (size_t i = 0; length > MOST_VALUES && i < length; i++)
        values += bytes[i] == ',' || bytes[i] == '[' || bytes[i] == '{';
    return values > MOST_VALUES ? NULL : json_parse_bytes(bytes, length, NULL);
}

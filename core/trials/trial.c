#include "core/trials/trial.h"

#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/docs/schema.h"
#include "core/trials/verdict.h"

enum { LABEL_BYTES = 60, MOST_HISTORY = 8 };

static bool check_list(const cJSON *trials, const cJSON **where, struct error *err)
{
    size_t position = 0;
    JSON_EACH (trial, trials) {
        *where = json_get(trial, "expect");
        if (!verdict_check(*where, err))
            return fail_in(err, "trials[%zu].expect", position);
        position++;
    }
    return true;
}

bool trials_check(const cJSON *body, const cJSON **where, struct error *err)
{
    JSON_EACH (rule, json_get(body, "rules"))
        if (!check_list(json_get(rule, "trials"), where, err))
            return fail_in(err, "rule \"%s\"", json_text(rule, "id"));
    return check_list(json_get(body, "trials"), where, err);
}

static void add_trials(cJSON *all, const struct doc *doc, const cJSON *owner)
{
    const char *rule = json_text(owner, "id");
    AUTO_FREE char *path = rule ? xformat("rules/%s/trials", rule) : xstrdup("trials");
    size_t index = 0;
    JSON_EACH (trial, json_get(owner, "trials")) {
        const char *text = json_text_or(trial, "name", json_text_or(trial, "ask", ""));
        text += strspn(text, " \t\r\n");
        size_t length = MIN(text_fit(text, LABEL_BYTES), strcspn(text, "\r\n"));
        AUTO_FREE char *label =
            xformat("%s%s%s%s%.*s%s", rule ? doc->name : "", rule ? "/" : "", rule ? rule : "",
                    rule ? ": " : "", (int)length, text, text_blank(text + length) ? "" : "…");
        cJSON *entry = json_push(all, json_object());
        json_set_text(entry, "label", label);
        json_set_text(entry, "type", doc->type->name);
        json_set_text(entry, "id", doc->id);
        json_set_text(entry, "path", path);
        json_set_number(entry, "index", (double)index++);
        json_set(entry, "trial", json_copy(trial));
    }
}

cJSON *trials_of(struct doc *persona, struct view view)
{
    cJSON *all = json_array();
    add_trials(all, persona, doc_wording(persona, view));
    struct users maps = compile_active_maps(doc_wording(persona, view), view, NULL);
    VEC_EACH (map, maps)
        JSON_EACH (rule, json_get(doc_wording(*map, view), "rules"))
            if (!json_true(rule, "off"))
                add_trials(all, *map, rule);
    VEC_FREE(maps);
    return all;
}

/* With its text files, since a trial has no attachments of its own. */
static void put_words(struct buf *out, const struct message *message)
{
    VEC_EACH (part, message->parts) {
        if (part->kind == PART_FILE)
            buf_format(out, "%s%s:", out->length ? "\n\n" : "", part->name);
        if (part->kind == PART_TEXT || part->kind == PART_FILE)
            buf_join(out, "\n\n", buf_text(&part->text));
    }
}

static void add_history(cJSON *trial, struct conversation *conversation, size_t end)
{
    cJSON *history = json_array_at(trial, "history");
    for (size_t asked; json_count(history) < MOST_HISTORY &&
                       (asked = conversation_last_asked(conversation, end)) < end;
         end = asked) {
        AUTO_BUF struct buf user = {0};
        AUTO_BUF struct buf assistant = {0};
        for (size_t at = asked; at < end; at++) {
            const struct message *message = conversation_at(conversation, at);
            if (message->role == ROLE_USER || message->role == ROLE_ASSISTANT)
                put_words(message->role == ROLE_USER ? &user : &assistant, message);
        }
        if (!user.length || !assistant.length)
            continue;
        cJSON *turn = json_object();
        json_set_text(turn, "user", user.data);
        json_set_text(turn, "assistant", assistant.data);
        json_insert(history, 0, turn);
    }
}

cJSON *trial_from_turn(struct conversation *conversation, size_t position, struct error *err)
{
    size_t asked = conversation_last_asked(conversation, position + 1);
    if (asked == conversation->length ||
        message_has(conversation_at(conversation, asked), PART_IMAGE)) {
        error_set(err, "a trial needs a message of text, without images");
        return NULL;
    }
    AUTO_BUF struct buf ask = {0};
    put_words(&ask, conversation_at(conversation, asked));
    cJSON *trial = json_object();
    add_history(trial, conversation, asked);
    json_set_text(trial, "ask", buf_text(&ask));
    for (size_t at = asked + 1;
         at < conversation->length && conversation_at(conversation, at)->role != ROLE_USER; at++)
        VEC_EACH (part, conversation_at(conversation, at)->parts)
            if (part->kind == PART_RESULT && !part->refused)
                json_set_text(json_object_at(trial, "results"), part->tool, buf_text(&part->text));
    return trial;
}

cJSON *trial_expectation(const char *line, struct error *err)
{
    const cJSON *trials = schema_property(doctype_schema(persona_type), "trials");
    const cJSON *kinds = schema_property(json_get(trials, "items"), "expect");
    AUTO_FREE char *text = text_trimmed(line);
    AUTO_FREE char *word = xstrndup(text, strcspn(text, ":"));
    const cJSON *kind = text[strlen(word)] ? schema_property(kinds, word) : NULL;
    AUTO_FREE char *rest = text_trimmed(kind ? text + strlen(word) + 1 : text);
    struct nearest nearest = {.word = word};
    JSON_EACH (known, json_get(kinds, "properties"))
        text_consider(&nearest, known->string);
    if (!kind && nearest.best && text[strlen(word)]) {
        error_set(err, "did you mean \"%s:\"?", nearest.best);
        return NULL;
    }
    if (!*rest) {
        error_set(err, "say what to expect");
        return NULL;
    }
    const char *type = json_text_or(kind, "type", "string");
    cJSON *value = text_same(type, "string") ? json_string(rest) : json_parse(rest, err);
    cJSON *expect = value ? json_object() : NULL;
    if (expect)
        json_set(expect, kind ? word : "judge", value);
    return expect;
}

void trial_put_expectations(struct buf *out, const cJSON *trial, const char *between)
{
    const cJSON *expect = json_get(trial, "expect");
    JSON_EACH (value, expect) {
        AUTO_FREE char *text =
            cJSON_IsString(value) ? xstrdup(value->valuestring) : json_print(value);
        buf_format(out, "%s%s: %s", value == expect->child ? "" : between, value->string, text);
    }
    if (!json_first(expect))
        buf_put(out, "any reply");
}

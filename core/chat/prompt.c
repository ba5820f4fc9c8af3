#include "core/chat/prompt.h"

#include "core/base/text.h"
#include "core/chat/cut.h"
#include "core/chat/route.h"
#include "core/chat/run.h"
#include "core/skills/layers.h"
#include "core/store/db.h"

#define SUMMARY_LEAD "A summary of the earlier part of this conversation:\n\n"

static void add_history(struct prompt *prompt, struct conversation *conversation, size_t end)
{
    size_t at = cut_find(conversation, end);
    const struct message *cut = at < end ? conversation_at(conversation, at) : NULL;
    prompt->left_out = cut ? cut->first_kept : 0;
    if (cut && message_has(cut, PART_TEXT)) {
        AUTO_FREE char *text = message_text(cut);
        prompt->summary = message_new(ROLE_USER);
        buf_format(&message_add(prompt->summary, PART_TEXT)->text, SUMMARY_LEAD "%s", text);
        VEC_PUSH(prompt->messages, prompt->summary);
    }
    VEC_EACH (message, conversation->earlier)
        VEC_PUSH(prompt->messages, *message);
    for (size_t position = prompt->left_out; position < end; position++) {
        struct message *message = conversation_at(conversation, position);
        if (message->role == ROLE_CUT) {
            prompt->counted = 0;
            continue;
        }
        if (message->usage.input && !message->usage.estimated) {
            prompt->counted = message->usage.input;
            prompt->uncounted = prompt->messages.count;
        }
        VEC_PUSH(prompt->messages, message);
    }
}

static const cJSON *sampling_field(const cJSON *persona, const cJSON *asked, const char *field)
{
    double wanted = json_number(asked, field, -1);
    bool too_long = text_same(field, "max_tokens") && wanted > json_number(persona, field, wanted);
    return json_get(wanted < 0 || too_long ? persona : asked, field);
}

struct prompt prompt_next(struct conversation *conversation, size_t end, struct view view,
                          struct toolbox *toolbox, const struct endpoint *endpoint)
{
    struct model model = model_of(endpoint);
    /* A project's skills, and its trust, may have changed since the last request. */
    if (toolbox && json_first(json_get(doc_authority(conversation->persona, view), "skills")))
        skills_refresh(view);
    AUTO_OFFER struct offer offer = toolbox ? toolbox->offer(toolbox) : (struct offer){0};
    JSON_EACH (page, model.no_tools ? offer.pages : NULL)
        json_set(page, "briefing", NULL);
    struct prompt prompt = {
        .endpoint = endpoint_copy(endpoint),
        .tools = offer.tools && !model.no_tools ? offer.tools : json_array(),
        .sampling = json_object(),
        .model = model,
        .unkept = conversation->earlier.count,
    };
    offer.tools = offer.tools == prompt.tools ? NULL : offer.tools;
    /* The program's own errands, such as a summary, are not the persona speaking. */
    if (toolbox) {
        bool loads = skills_host() && json_find_by(prompt.tools, "name", skills_host()->loader);
        prompt.system = loads ? compile_persona(conversation->persona, view, offer.pages)
                              : compile_without_skills(conversation->persona, view, offer.pages);
        const cJSON *persona = doc_wording(conversation->persona, view);
        for (const char *const *field = route_sampling_fields; *field; field++) {
            const cJSON *value = sampling_field(persona, conversation->sampling, *field);
            if (value && !route_ignores(endpoint, *field))
                json_set(prompt.sampling, *field, json_copy(value));
        }
    }
    add_history(&prompt, conversation, end);
    return prompt;
}

void prompt_free(struct prompt *prompt)
{
    endpoint_free(prompt->endpoint);
    compiled_free(&prompt->system);
    cJSON_Delete(prompt->tools);
    cJSON_Delete(prompt->sampling);
    VEC_FREE(prompt->messages);
    message_free(prompt->summary);
    free(prompt->sealed);
    *prompt = (struct prompt){0};
}

struct request prompt_request(const struct prompt *prompt)
{
    return (struct request){
        .model = prompt->endpoint->model,
        .system = buf_text(&prompt->system.text),
        .tools = prompt->tools,
        .sampling = prompt->sampling,
        .messages = prompt->messages.at,
        .message_count = prompt->messages.count,
        .context = prompt->model.context,
        .output = prompt->model.output,
    };
}

long prompt_tool_tokens(const cJSON *tool)
{
    AUTO_FREE char *text = json_print(tool);
    return text_tokens(text, strlen(text));
}

long prompt_tokens(const struct prompt *prompt)
{
    long tokens = text_tokens(prompt->system.text.data, prompt->system.text.length);
    JSON_EACH (tool, prompt->tools)
        tokens += prompt_tool_tokens(tool);
    long counted = prompt->counted;
    for (size_t i = 0; i < prompt->messages.count; i++) {
        long own = message_tokens(prompt->messages.at[i]);
        tokens += own;
        counted += prompt->counted && i >= prompt->uncounted ? own : 0;
    }
    return MAX(tokens, counted);
}

void prompt_seal(struct prompt *prompt)
{
    AUTO_JSON cJSON *system = json_object();
    json_set_text(system, "text", buf_text(&prompt->system.text));
    VEC_EACH (span, prompt->system.spans) {
        cJSON *item = json_push(json_array_at(system, "spans"), json_object());
        json_set_number(item, "start", (double)span->start);
        json_set_number(item, "end", (double)span->end);
        json_set_text(item, "type", span->doc ? span->doc->type->name : NULL);
        json_set_text(item, "id", span->doc ? span->doc->id : NULL);
        json_set_text(item, "path", span->path);
    }
    prompt->sealed = json_print(system);
}

/* The messages are in the conversation, and what is long is shared between requests. */
int64_t prompt_record(const struct prompt *prompt, int64_t run)
{
    AUTO_FREE char *tools = json_print(prompt->tools);
    cJSON *event = json_object();
    json_set_number(event, "system", (double)run_blob(prompt->sealed));
    json_set_number(event, "tools", (double)run_blob(tools));
    json_set(event, "sampling", json_copy(prompt->sampling));
    json_set_number(event, "context", (double)prompt->model.context);
    json_set_number(event, "output", (double)prompt->model.output);
    if (prompt->unkept)
        json_set_number(event, "unkept", (double)prompt->unkept);
    cJSON *provider = json_object_at(event, "provider");
    json_set_text(provider, "name", prompt->endpoint->name);
    json_set_text(provider, "kind", prompt->endpoint->kind->name);
    json_set_text(provider, "base_url", prompt->endpoint->base_url);
    json_set_text(provider, "model", prompt->endpoint->model);
    return run_event_now(run, "request", event);
}

void prompt_amend(int64_t run, int64_t request, const char *how)
{
    AUTO_FREE char *text = xformat("Sent again %s.", how);
    cJSON *event = json_object();
    json_set_text(event, "text", text);
    json_set_number(event, "amends", (double)request);
    run_event(run, "note", event);
}

cJSON *prompt_amendments(int64_t request)
{
    AUTO_QUERY struct query query = db_query(
        "SELECT json_extract(data, '$.text') FROM events WHERE id > ?1 AND kind = 'note' AND run ="
        " (SELECT run FROM events WHERE id = ?1) AND json_extract(data, '$.amends') = ?1",
        DB_INT(request));
    cJSON *texts = json_array();
    while (db_row(&query))
        json_push(texts, json_string(db_text(&query, 0)));
    return texts;
}

bool prompt_past(struct conversation *conversation, size_t position, struct prompt *out,
                 struct error *err)
{
    AUTO_JSON cJSON *event = run_read_event(conversation_at(conversation, position)->request);
    if (!json_get(event, "provider"))
        return fail(err, "the record of that request is gone");
    AUTO_JSON cJSON *system = run_read_blob(json_long(event, "system", 0));
    *out = (struct prompt){
        .endpoint = endpoint_from_document(json_get(event, "provider")),
        .tools = run_read_blob(json_long(event, "tools", 0)),
        .sampling = json_copy(json_get(event, "sampling")),
        .model = {json_long(event, "context", 0), json_long(event, "output", 0)},
        .unkept = (size_t)json_long(event, "unkept", 0),
    };
    buf_put(&out->system.text, json_text_or(system, "text", ""));
    JSON_EACH (item, json_get(system, "spans")) {
        const struct doctype *type = doctype_find(json_text_or(item, "type", ""), NULL);
        VEC_PUSH(out->system.spans,
                 (struct span){(size_t)json_long(item, "start", 0),
                               (size_t)json_long(item, "end", 0),
                               type ? doc_by_id(type, json_text(item, "id"), true) : NULL,
                               xstrdup(json_text_or(item, "path", ""))});
    }
    add_history(out, conversation, position);
    return true;
}

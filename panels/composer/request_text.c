#include "panels/composer/request_text.h"

#include "core/base/text.h"
#include "core/providers/history.h"

void origins_free(struct origins *origins)
{
    VEC_EACH (origin, *origins)
        free(origin->path);
    VEC_FREE(*origins);
}

static void put_heading(struct styled *out, const char *title, long tokens)
{
    styled_format(out, STYLE_HEADING, "%s%s", out->text.length ? "\n" : "", title);
    styled_format(out, STYLE_MUTED, "  %ld tok\n", tokens);
}

static void put_label(struct styled *out, long tokens, const char *label, const char *detail)
{
    styled_format(out, STYLE_MUTED, "%5ld ", tokens);
    styled_hang(out);
    styled_format(out, STYLE_ACCENT, "%s ", label);
    styled_format(out, STYLE_MUTED, "%s\n", detail);
}

static void put_body(struct styled *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end; text++) {
        const char *stop = memchr(text, '\n', (size_t)(end - text));
        styled_put(out, STYLE_TEXT, "      ");
        styled_hang(out);
        styled_add(out, STYLE_TEXT, text, (size_t)((stop ? stop : end) - text));
        styled_put(out, STYLE_TEXT, "\n");
        text = stop ? stop : end - 1;
    }
}

static void put_system(struct styled *out, struct origins *origins, const struct compiled *system)
{
    put_heading(out, "System", text_tokens(system->text.data, system->text.length));
    VEC_EACH (span, system->spans) {
        const char *text = system->text.data + span->start;
        size_t start = out->text.length, length = span->end - span->start;
        struct span_source source = span_source(span);
        AUTO_FREE char *label = xformat("%s %s", source.type, source.name);
        put_label(out, text_tokens(text, length), label,
                  source.layer ? source.layer : source.field);
        put_body(out, text, length);
        if (span->doc)
            VEC_PUSH(*origins,
                     (struct origin){start, out->text.length, span->doc, xstrdup(span->path)});
    }
}

static void put_tools(struct styled *out, const cJSON *tools)
{
    long tokens = 0;
    JSON_EACH (tool, tools)
        tokens += prompt_tool_tokens(tool);
    put_heading(out, "Tools", tokens);
    JSON_EACH (tool, tools)
        put_label(out, prompt_tool_tokens(tool), json_text_or(tool, "name", ""),
                  json_text_or(tool, "description", ""));
}

static void put_message(struct styled *out, const struct message *message)
{
    static const char *const roles[] = {"user", "assistant", "tool"};
    put_label(out, message_tokens(message), roles[message->role], "");
    VEC_EACH (part, message->parts) {
        if (part->kind != PART_TEXT)
            styled_format(out, STYLE_CODE, "      %s %s\n",
                          part->kind == PART_CALL        ? "call"
                          : part->kind == PART_RESULT    ? "answer of"
                          : part->kind == PART_REASONING ? "reasoning"
                                                         : "attached",
                          part->name   ? part->name
                          : part->tool ? part->tool
                                       : "");
        if (part->kind != PART_IMAGE)
            put_body(out, buf_text(&part->text), part->text.length);
    }
}

/* As repaired for this provider, since that is what it is sent. */
void request_text_messages(struct styled *out, const struct endpoint *endpoint,
                           const struct request *request)
{
    AUTO_HISTORY struct history history = history_repair(endpoint, request);
    long tokens = 0;
    VEC_EACH (message, history.messages)
        tokens += message_tokens(*message);
    put_heading(out, "Messages", tokens);
    VEC_EACH (message, history.messages)
        put_message(out, *message);
}

void request_text_head(struct styled *out, struct origins *origins, const struct prompt *prompt,
                       struct doc *persona)
{
    styled_put(out, STYLE_HEADING, "To  ");
    styled_format(out, STYLE_TEXT, "%s at %s", prompt->endpoint->model,
                  prompt->endpoint->base_url ? prompt->endpoint->base_url : prompt->endpoint->name);
    JSON_EACH (field, prompt->sampling)
        styled_format(out, STYLE_MUTED, " · %s %g", field->string, field->valuedouble);
    styled_put(out, STYLE_TEXT, "\n");
    VEC_PUSH(*origins, (struct origin){0, out->text.length, persona, xstrdup("provider")});
    put_system(out, origins, &prompt->system);
    size_t start = out->text.length;
    put_tools(out, prompt->tools);
    VEC_PUSH(*origins, (struct origin){start, out->text.length, persona, xstrdup("capabilities")});
    if (prompt->left_out)
        styled_format(out, STYLE_WARNING, "\nThe first %zu messages are left out.\n",
                      prompt->left_out);
}

void request_text_body(struct styled *out, const struct endpoint *endpoint,
                       const struct request *request)
{
    AUTO_JSON cJSON *body = exchange_body(endpoint, request);
    AUTO_FREE char *json = json_pretty(body);
    const char *text = json;
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        size_t indent = strspn(text, " ");
        length = strcspn(text, "\n");
        styled_add(out, STYLE_TEXT, text, indent);
        styled_hang(out);
        styled_add(out, STYLE_TEXT, text + indent, length - indent);
        styled_put(out, STYLE_TEXT, "\n");
    }
}

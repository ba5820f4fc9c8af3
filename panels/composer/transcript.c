#include "panels/composer/transcript.h"

#include "core/base/text.h"
#include "core/formats/yaml.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"

enum { BRIEF_ARGUMENTS = 40, BRIEF_ANSWER = 40, MARGIN = 8 };

static void end_line(struct styled *out)
{
    if (out->text.length && out->text.data[out->text.length - 1] != '\n')
        styled_put(out, STYLE_TEXT, "\n");
}

static void put_lines(struct styled *out, enum style style, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        styled_pad(out, MARGIN);
        styled_hang(out);
        styled_add(out, style, text, length - (length && text[length - 1] == '\r'));
        styled_put(out, STYLE_TEXT, "\n");
    }
}

static void put_speaker(struct styled *out, enum style style, const char *name)
{
    styled_put(out, style, name);
    styled_put(out, STYLE_TEXT, glyph_width(name) < MARGIN ? "" : "\n");
}

static void put_brief(struct styled *out, enum style style, const char *text, size_t limit)
{
    size_t length = MIN(text_fit(text, limit), strcspn(text, "\n"));
    styled_add(out, style, text, length);
    styled_put(out, style, text[length] ? "…" : "");
}

/* The first argument usually says which field, panel or persona is meant. */
static void put_arguments(struct styled *out, const char *text, bool verbose)
{
    AUTO_JSON cJSON *arguments = verbose ? NULL : json_parse(text, NULL);
    const char *first = cJSON_GetStringValue(json_first(arguments));
    if (arguments && !json_first(arguments))
        return;
    styled_put(out, STYLE_TEXT, " ");
    if (verbose)
        styled_put(out, STYLE_CODE, text);
    else
        put_brief(out, STYLE_CODE, first ? first : text, BRIEF_ARGUMENTS);
}

static void put_state(struct styled *out, const char *answer, bool refused, const struct call *call)
{
    styled_pad(out, MARGIN - 2);
    if (answer)
        styled_put(out, refused ? STYLE_DANGER : STYLE_OK, refused ? "✗ " : "✓ ");
    else
        styled_put(out, gate_is_held(call) ? STYLE_WARNING : STYLE_MUTED,
                   gate_is_held(call) ? "! " : "· ");
    styled_hang(out);
}

static void put_answer(struct styled *out, const char *answer, bool refused,
                       const struct call *call, bool whole)
{
    AUTO_JSON cJSON *result = answer && !refused ? json_parse(answer, NULL) : NULL;
    const char *message = json_text(result, "message");
    json_set(result, "ok", NULL);
    styled_put(out, STYLE_TEXT, "  ");
    if (!answer) {
        if (call)
            styled_put(out, gate_is_held(call) ? STYLE_WARNING : STYLE_MUTED,
                       gate_is_held(call) ? "waits for you at the interlock" : "running…");
    } else if (!result || (message && (!whole || json_count(result) == 1))) {
        styled_put(out, refused ? STYLE_DANGER : STYLE_MUTED, message ? message : answer);
    } else if (whole) {
        AUTO_BUF struct buf yaml = {0};
        yaml_write(&yaml, result);
        end_line(out);
        put_lines(out, STYLE_MUTED, yaml.data);
    } else {
        AUTO_FREE char *compact = json_print(result);
        put_brief(out, STYLE_MUTED, compact, BRIEF_ANSWER);
    }
    end_line(out);
}

static void put_calls(struct transcript *transcript, const struct chat *chat, size_t at)
{
    struct styled *out = &transcript->pager.content;
    const struct conversation *conversation = chat->conversation;
    const struct message *results = conversation->messages.at[at];
    bool live = chat->turn && at + 1 == conversation->messages.count;
    size_t position = 0;
    VEC_EACH (part, conversation->messages.at[at - 1]->parts) {
        if (part->kind != PART_CALL)
            continue;
        const struct part *result =
            position < results->parts.count ? &results->parts.at[position] : NULL;
        const struct call *call =
            live && position == results->parts.count ? turn_call(chat->turn) : NULL;
        const char *answer = result ? buf_text(&result->text) : NULL;
        put_state(out, answer, result && result->refused, call);
        styled_put(out, STYLE_TEXT, part->tool);
        put_arguments(out, buf_text(&part->text), transcript->verbose);
        put_answer(out, answer, result && result->refused, call, transcript->verbose);
        position++;
    }
}

static void put_message(struct transcript *transcript, const struct chat *chat, size_t at)
{
    struct styled *out = &transcript->pager.content;
    const struct message *message = chat->conversation->messages.at[at];
    if (message->role == ROLE_TOOL) {
        put_calls(transcript, chat, at);
        return;
    }
    bool user = message->role == ROLE_USER;
    bool silent = !message_has(message, PART_TEXT) && !message_has(message, PART_REASONING);
    if (silent && message->status == MESSAGE_COMPLETE && message_has(message, PART_CALL))
        return;
    if (user && out->text.length)
        styled_put(out, STYLE_TEXT, "\n");
    put_speaker(out, user ? STYLE_USER : STYLE_ASSISTANT, user ? "you" : message->author);
    VEC_EACH (part, message->parts) {
        if (part->kind == PART_TEXT)
            put_lines(out, STYLE_TEXT, buf_text(&part->text));
        else if (part->kind == PART_REASONING)
            put_lines(out, STYLE_MUTED | STYLE_ITALIC,
                      transcript->verbose ? buf_text(&part->text) : "thinking…");
    }
    if (message->problem) {
        AUTO_FREE char *problem = xformat("✗ incomplete: %s", message->problem);
        put_lines(out, STYLE_DANGER, problem);
    } else if (silent) {
        put_lines(out, STYLE_MUTED, message->status == MESSAGE_STREAMING ? "…" : "(no reply)");
    }
    end_line(out);
}

static void put_aside(struct styled *out, const struct aside *aside)
{
    if (aside->kind == ASIDE_CALL) {
        put_state(out, aside->answer, aside->refused, aside->call);
        styled_put(out, STYLE_CODE, aside->text);
        put_answer(out, aside->answer, aside->refused, aside->call, true);
        return;
    }
    bool problem = aside->kind == ASIDE_PROBLEM;
    styled_pad(out, MARGIN - 2);
    styled_put(out, problem ? STYLE_DANGER : STYLE_DRAFT, problem ? "✗ " : "● ");
    put_lines(out, problem ? STYLE_DANGER : STYLE_TEXT, aside->text);
}

static void put_tip(struct styled *out, const char *key, const char *text)
{
    styled_put(out, STYLE_KEY, key);
    put_lines(out, STYLE_MUTED, text);
}

static void put_welcome(struct styled *out, struct doc *persona)
{
    const struct facts *facts = facts_of(persona);
    if (facts->state == ROUTE_UNKNOWN) {
        styled_put(out, STYLE_WARNING, "No provider is connected yet.\n");
        put_tip(out, "^O", "connect one; or just send, to try a local Ollama or llama.cpp");
        put_tip(out, "/", "run any tool by hand, which needs no model");
    } else if (facts->state != ROUTE_READY) {
        styled_format(out, STYLE_WARNING, "It cannot answer yet: %s.\n", facts->problem.text);
        put_tip(out, "^O", "connect a provider");
    } else {
        styled_format(out, STYLE_TEXT, "Ask %s anything, or have it edit what is on screen.\n",
                      marks_name(persona));
        put_tip(out, "try", "Make critic stricter about missing tests.");
    }
    put_tip(out, "F2 F3", "edit personas and maps; everything is a draft until ^S");
}

void transcript_update(struct transcript *transcript, const struct chat *chat)
{
    struct styled *out = &transcript->pager.content;
    size_t count = chat->conversation->messages.count;
    bool empty = !count && !chat->asides.count;
    unsigned long stamp = empty ? docs_version() + route_version() : gate_holds().count;
    if (transcript->epoch != chat->epoch) {
        transcript->messages = transcript->asides = transcript->bytes = 0;
    } else if (transcript->version == chat->version && transcript->stamp == stamp) {
        return;
    }
    transcript->epoch = chat->epoch;
    transcript->version = chat->version;
    transcript->stamp = stamp;
    styled_cut(out, transcript->bytes);
    if (empty)
        put_welcome(out, chat_persona(chat));

    bool settled = true;
    for (size_t at = transcript->messages, aside = transcript->asides;
         at < count || aside < chat->asides.count;) {
        if (aside < chat->asides.count && chat->asides.at[aside]->position <= at) {
            settled = settled && !chat->asides.at[aside]->call;
            put_aside(out, chat->asides.at[aside++]);
        } else {
            settled = settled && !(chat->turn && at + 1 == count);
            put_message(transcript, chat, at++);
        }
        if (settled) {
            transcript->messages = at;
            transcript->asides = aside;
            transcript->bytes = out->text.length;
        }
    }
}

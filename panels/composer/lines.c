#include "panels/composer/lines.h"

#include "core/chat/spend.h"
#include "core/formats/yaml.h"
#include "core/runs/runs.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "tui/shell/panel.h"

enum { BRIEF_ARGUMENTS = 40, BRIEF_ANSWER = 40, BRIEF_QUOTE = 48, BRIEF_PROGRESS = 120 };
enum { LIVE_LINES = 6, ENDED_LINES = 3, TAIL_BYTES = 1000 };

static void end_line(struct styled *out)
{
    if (out->text.length && out->text.data[out->text.length - 1] != '\n')
        styled_put(out, STYLE_TEXT, "\n");
}

void lines_put(struct styled *out, enum style style, const char *text)
{
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        styled_pad(out, MARGIN);
        styled_hang(out);
        styled_add(out, style, text, length - (length && text[length - 1] == '\r'));
        styled_put(out, STYLE_TEXT, "\n");
    }
}

static void put_brief(struct styled *out, enum style style, const char *text, size_t limit)
{
    size_t length = MIN(text_fit(text, limit), strcspn(text, "\n"));
    styled_add(out, style, text, length);
    styled_put(out, style, text[length] ? "…" : "");
}

/* Long arguments are mostly one long string, so they are cut short and closed as if in that. */
static cJSON *parse_opening(const char *text)
{
    enum { OPENING_BYTES = 32 << 10, LONGEST_ESCAPE = 6 };
    if (strnlen(text, OPENING_BYTES) < OPENING_BYTES)
        return json_parse(text, NULL);
    cJSON *json = NULL;
    for (size_t length = OPENING_BYTES - LONGEST_ESCAPE; !json && length < OPENING_BYTES;
         length++) {
        AUTO_FREE char *closed = xformat("%.*s\"}", (int)length, text);
        json = json_parse(closed, NULL);
    }
    return json;
}

/* The first argument usually says which field, panel or persona is meant. */
static void put_arguments(struct styled *out, const char *text, bool verbose)
{
    AUTO_JSON cJSON *arguments = verbose ? NULL : parse_opening(text);
    const char *first = cJSON_GetStringValue(json_first(arguments));
    if (arguments && !json_first(arguments))
        return;
    styled_put(out, STYLE_TEXT, " ");
    if (verbose)
        styled_put(out, STYLE_CODE, text);
    else
        put_brief(out, STYLE_CODE, first ? first : text, BRIEF_ARGUMENTS);
}

/* What has come of a call so far. */
struct outcome {
    const char *answer; /* NULL until it has one */
    bool refused;
    const struct call *call; /* while it is under way */
    cJSON *result;           /* the answer, if that is an object */
    char *failure;           /* of a command that ran */
};

static struct outcome outcome_of(const char *answer, bool refused, const struct call *call)
{
    cJSON *result = answer && !refused && *answer == '{' ? json_parse(answer, NULL) : NULL;
    json_set(result, "ok", NULL);
    return (struct outcome){answer, refused, call, result, runs_failure(result)};
}

static void outcome_free(struct outcome *outcome)
{
    cJSON_Delete(outcome->result);
    free(outcome->failure);
}
#define AUTO_OUTCOME __attribute__((cleanup(outcome_free)))

static void put_state(struct styled *out, const struct outcome *outcome)
{
    styled_pad(out, MARGIN - 2);
    if (outcome->refused)
        styled_put(out, marks_cancelled(outcome->answer) ? STYLE_MUTED : STYLE_DANGER, "✗ ");
    else if (outcome->failure)
        styled_put(out, STYLE_WARNING, "✗ ");
    else if (outcome->answer)
        styled_put(out, STYLE_OK, "✓ ");
    else if (gate_is_held(outcome->call))
        styled_put(out, STYLE_WARNING, "! ");
    else
        styled_put(out, STYLE_MUTED, "· ");
    styled_hang(out);
}

/* The last lines of what a command wrote, under its call. */
static void put_tail(struct styled *out, const char *text, int lines)
{
    size_t length = strlen(text), least = text_fit(text, length - MIN(length, TAIL_BYTES));
    size_t start = length;
    while (start > least && (start == length || text[start - 1] != '\n' || --lines))
        start--;
    end_line(out);
    lines_put(out, STYLE_MUTED, text + start);
}

/* The sizes in a result, such as "12 lines"; or else its first short text that is news. */
static void put_gist(struct styled *out, const cJSON *result, const char *arguments)
{
    AUTO_BUF struct buf sizes = {0};
    const char *text = NULL;
    JSON_EACH (member, result) {
        bool list = cJSON_IsArray(member);
        if (list || text_same(member->string, "lines")) {
            size_t count = list ? json_count(member) : (size_t)member->valuedouble;
            buf_join(&sizes, ", ", "");
            const char *noun = text_same(member->string, "data") ? "results" : member->string;
            /* Its singular cannot be guessed. */
            if (count == 1)
                buf_put(&sizes, list ? "1 result" : "1 line");
            else
                buf_format(&sizes, "%zu %s", count, noun);
        } else if (!text && cJSON_IsString(member) && !strstr(arguments, member->valuestring)) {
            text = member->valuestring;
        }
    }
    if (sizes.length || text)
        put_brief(out, STYLE_MUTED, sizes.length ? sizes.data : text, BRIEF_ANSWER);
}

static void put_pending(struct styled *out, const struct call *call)
{
    if (gate_is_held(call))
        styled_put(out, STYLE_WARNING, "waits for you at the interlock");
    else if (call && call->progress && strchr(call->progress, '\n'))
        put_tail(out, call->progress, LIVE_LINES);
    else if (call)
        put_brief(out, STYLE_MUTED, call->progress ? call->progress : "running…", BRIEF_PROGRESS);
}

/* `arguments` is NULL to show the answer whole. */
static void put_answer(struct styled *out, const struct outcome *outcome, const char *arguments)
{
    const cJSON *result = outcome->result;
    const char *answer = outcome->answer, *message = json_text(result, "message");
    const char *output = arguments ? json_text(result, "output") : NULL;
    styled_put(out, STYLE_TEXT, "  ");
    if (!answer) {
        put_pending(out, outcome->call);
    } else if (outcome->refused && marks_cancelled(answer)) {
        styled_put(out, STYLE_MUTED,
                   text_starts(answer, NOT_DONE) ? "cancelled" : "cancelled after it began");
    } else if (outcome->refused || (!result && !arguments)) {
        styled_put(out, outcome->refused ? STYLE_DANGER : STYLE_MUTED, answer);
    } else if (!result) {
        put_brief(out, STYLE_MUTED, answer, BRIEF_PROGRESS);
    } else if (message && (arguments || json_count(result) == 1)) {
        styled_put(out, STYLE_MUTED, message);
    } else if (!arguments) {
        AUTO_BUF struct buf yaml = {0};
        yaml_write(&yaml, result);
        end_line(out);
        lines_put(out, STYLE_MUTED, yaml.data);
    } else if (!output) {
        put_gist(out, result, arguments);
    }
    if (output && outcome->failure)
        styled_format(out, STYLE_WARNING, "%s%s", message ? " " : "", outcome->failure);
    if (output)
        put_tail(out, output, ENDED_LINES);
    end_line(out);
}

void lines_put_calls(struct styled *out, struct chat *chat, size_t position, bool unfolded)
{
    struct conversation *conversation = chat->conversation;
    const struct message *results = conversation_at(conversation, position);
    bool live = chat->turn && position + 1 == conversation->length;
    size_t index = 0;
    VEC_EACH (part, conversation_at(conversation, position - 1)->parts) {
        if (part->kind != PART_CALL)
            continue;
        const struct part *result = index < results->parts.count ? &results->parts.at[index] : NULL;
        const struct call *call =
            live && !result ? turn_call(chat->turn, index - results->parts.count) : NULL;
        bool refused = result && result->refused;
        const char *answer = result ? buf_text(&result->text)
                             : live
                                 ? turn_answer(chat->turn, index - results->parts.count, &refused)
                                 : NULL;
        AUTO_OUTCOME struct outcome outcome = outcome_of(answer, refused, call);
        put_state(out, &outcome);
        styled_put(out, STYLE_TEXT, part->tool);
        put_arguments(out, buf_text(&part->text), unfolded);
        if (live && !answer && !call)
            styled_put(out, STYLE_MUTED, "  waits its turn");
        put_answer(out, &outcome, unfolded ? NULL : buf_text(&part->text));
        index++;
    }
}

bool lines_speaks(const struct message *message)
{
    bool thinks = false;
    VEC_EACH (part, message->parts)
        thinks = thinks || (part->kind == PART_REASONING && part->text.length);
    return thinks || message_has(message, PART_TEXT) || message->status != MESSAGE_COMPLETE ||
           !message_has(message, PART_CALL);
}

static void put_cut(struct styled *out, struct conversation *conversation, size_t position)
{
    const struct message *cut = conversation_at(conversation, position);
    styled_put(out, STYLE_TEXT, "\n");
    styled_pad(out, MARGIN - 2);
    styled_put(out, STYLE_WARNING, "! ");
    styled_hang(out);
    styled_format(out, STYLE_WARNING, "From here on the model is not sent the first %zu message%s",
                  cut->first_kept, plural(cut->first_kept));
    if (cut->first_kept < position &&
        conversation_at(conversation, cut->first_kept)->role == ROLE_USER) {
        AUTO_FREE char *kept = message_text(conversation_at(conversation, cut->first_kept));
        styled_put(out, STYLE_WARNING, ", up to “");
        put_brief(out, STYLE_WARNING, kept, BRIEF_QUOTE);
        styled_put(out, STYLE_WARNING, "”");
    }
    styled_put(out, STYLE_WARNING, cut->parts.count ? ". It gets this summary instead:\n" : ".\n");
}

void lines_put_opening(struct styled *out, struct chat *chat, size_t position)
{
    struct branch branch = conversation_branch(chat->conversation, position);
    bool tries = chat->conversation->kind == CONVERSATION_TRY && !position;
    if (branch.count > 1) {
        styled_pad(out, MARGIN);
        styled_format(out, STYLE_ACCENT, "‹ %s %zu of %zu ›", tries ? "try" : "branch",
                      branch.number, branch.count);
        styled_put(out, STYLE_MUTED, keys_in("  {composer.earlier} and {composer.later} flip\n"));
    }
    if (conversation_at(chat->conversation, position)->role == ROLE_CUT)
        put_cut(out, chat->conversation, position);
}

void lines_put_usage(struct styled *out, struct usage usage)
{
    styled_format(out, STYLE_MUTED, "%s%s in · %s out", usage.estimated ? "about " : "",
                  marks_count(usage.input), marks_count(usage.output));
    if (usage.unpriced && usage.usd == 0)
        return;
    AUTO_BUF struct buf cost = {0};
    spend_put_cost(&cost, usage);
    styled_format(out, STYLE_MUTED, " · %s", cost.data);
}

/* With the steps before it that showed no line of their own. */
static struct usage usage_of_reply(struct conversation *conversation, size_t position)
{
    struct usage usage = conversation_at(conversation, position)->usage;
    for (; position >= 2 && conversation_at(conversation, position - 1)->role == ROLE_TOOL;
         position -= 2)
        usage_add(&usage, conversation_at(conversation, position - 2)->usage);
    return usage;
}

void lines_put_closing(struct styled *out, struct chat *chat, size_t position, bool blank)
{
    const struct message *message = conversation_at(chat->conversation, position);
    bool streaming = message->status == MESSAGE_STREAMING;
    if (message->problem) {
        AUTO_FREE char *problem = xformat("✗ incomplete: %s", message->problem);
        lines_put(out, STYLE_DANGER, problem);
    } else if (blank && message->role == ROLE_ASSISTANT && lines_speaks(message)) {
        lines_put(out, STYLE_MUTED, streaming ? "…" : "(no reply)");
    }
    if (message->role != ROLE_ASSISTANT || streaming ||
        (!message->problem && message_has(message, PART_CALL)))
        return;
    styled_pad(out, MARGIN);
    styled_hang(out);
    styled_format(out, STYLE_MUTED, "%s · ", message->model ? message->model : "");
    if (message->revision)
        styled_format(out, STYLE_MUTED, "revision %ld · ", message->revision);
    else
        styled_put(out, STYLE_MUTED, "draft · ");
    lines_put_usage(out, usage_of_reply(chat->conversation, position));
}

void lines_put_folded(struct styled *out, const struct part *part, bool unfolded, bool growing)
{
    if (part->kind == PART_REASONING && !part->text.length)
        return;
    styled_pad(out, MARGIN);
    styled_hang(out);
    /* Counting a growing text's tokens on every frame would cost the square of its length. */
    if (part->kind == PART_REASONING)
        styled_format(out, STYLE_MUTED, "%s %s, about %s tokens\n", unfolded ? "▾" : "▸",
                      growing ? "thinking" : "thought", marks_count((long)part->text.length / 4));
    else if (part->kind == PART_IMAGE)
        styled_format(out, STYLE_CODE, "@%s, an image\n", part->name);
    else
        styled_format(out, STYLE_CODE, "%s @%s, about %s tokens\n", unfolded ? "▾" : "▸",
                      part->name, marks_count(text_tokens(part->text.data, part->text.length)));
    if (unfolded && part->kind == PART_FILE)
        lines_put(out, STYLE_MUTED, buf_text(&part->text));
}

void lines_put_aside(struct styled *out, const struct chat_aside *aside)
{
    if (aside->kind == ASIDE_CALL) {
        AUTO_OUTCOME struct outcome outcome =
            outcome_of(aside->answer, aside->refused, aside->call);
        put_state(out, &outcome);
        styled_put(out, STYLE_CODE, aside->text);
        put_answer(out, &outcome, NULL);
        return;
    }
    bool problem = aside->kind == ASIDE_PROBLEM;
    styled_pad(out, MARGIN - 2);
    styled_put(out, problem ? STYLE_DANGER : STYLE_DRAFT, problem ? "✗ " : "● ");
    lines_put(out, problem ? STYLE_DANGER : STYLE_TEXT, aside->text);
}

static void put_tip(struct styled *out, const char *key, const char *text)
{
    styled_put(out, STYLE_KEY, key);
    lines_put(out, STYLE_MUTED, text);
}

void lines_put_welcome(struct styled *out, const struct chat *chat)
{
    struct doc *persona = chat_persona(chat);
    if (chat->conversation->kind == CONVERSATION_TRY) {
        styled_format(
            out, STYLE_TEXT,
            "Type a message to try on the draft of %s, as shipped: without the panels' tools.\n",
            marks_name(persona));
        put_tip(out, keys_in("{^hud.try}"), "sends it again after each edit");
        return;
    }
    if (chat_project(chat)) {
        styled_format(out, STYLE_TEXT, "What should %s do in %s?\n", persona->name,
                      chat_project(chat)->name);
        put_tip(out, keys_in("{^composer.send}"),
                "start the run, which goes on while you are elsewhere");
        put_tip(out, keys_in("{^composer.persona}"), "choose another persona");
        return;
    }
    const struct facts *facts = facts_of(persona);
    if (facts->state == ROUTE_UNKNOWN) {
        styled_put(out, STYLE_WARNING, "No provider is connected yet.\n");
        put_tip(out, keys_in("{^composer.connect}"),
                "connect one; or just send, to try a local Ollama or llama.cpp");
        put_tip(out, "/", "run any tool by hand, which needs no model");
    } else if (facts->state != ROUTE_READY) {
        styled_format(out, STYLE_WARNING, "It cannot answer yet: %s.\n", facts->problem.text);
        put_tip(out, keys_in("{^composer.connect}"), "connect a provider");
    } else {
        styled_format(out, STYLE_TEXT, "Ask %s anything, or have it edit what is on screen.\n",
                      marks_name(persona));
        put_tip(out, "try", "Make critic stricter about missing tests.");
    }
    put_tip(out, keys_in("{^hud.deck} {^hud.maps}"),
            keys_in("edit personas and maps; everything is a draft until {^hud.save}"));
}

#include "core/providers/problem.h"

#include <time.h>

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/providers/secrets.h"

enum { MOST_RETRIES = 2, FIRST_WAIT_MS = 500, LONGEST_WAIT_MS = 60 * 1000, LONGEST_QUOTE = 500 };

/* Keys are hidden before the cut, which could otherwise leave the start of one. */
static char *one_line(const char *text, size_t limit)
{
    AUTO_BUF struct buf words = {0};
    buf_put(&words, text);
    secrets_scrub(&words);
    struct buf line = {0};
    for (const char *at = words.data; *(at += strspn(at, " \t\r\n")) && line.length <= limit;) {
        size_t length = strcspn(at, " \t\r\n");
        buf_join(&line, " ", "");
        text_harmless(&line, at, length);
        at += length;
    }
    if (line.length > limit) {
        buf_cut(&line, text_fit(line.data, limit));
        buf_put(&line, "...");
    }
    return buf_take(&line);
}

void problem_set(struct problem *problem, const char *format, ...)
{
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    AUTO_FREE char *line = one_line(text.data, sizeof problem->error.text);
    *problem = (struct problem){.wait_ms = -1};
    error_set(&problem->error, "%s", line);
}

/* The object or string that describes the error, without its wrapping. */
static const cJSON *unwrap(const cJSON *body)
{
    if (cJSON_IsArray(body))
        body = json_first(body);
    const cJSON *error = json_get(body, "error");
    return cJSON_IsObject(error) || cJSON_IsString(error) ? error : body;
}

/* The server's own words. `fallback` serves when the body has none in a known place. */
static char *quote(const cJSON *error, const char *fallback)
{
    const char *said = cJSON_GetStringValue(error);
    said = said ? said : json_text_or(error, "message", json_text_or(error, "detail", fallback));
    /* OpenRouter's message is only a heading for that of the provider behind it. */
    const char *cause = json_text(json_get(error, "metadata"), "raw");
    AUTO_FREE char *text = xformat("%s%s%s", said, cause ? ": " : "", cause ? cause : "");
    char *line = one_line(text, LONGEST_QUOTE);
    size_t length = strlen(line);
    if (length > 1 && line[length - 1] == '.' && line[length - 2] != '.')
        line[length - 1] = '\0';
    return line;
}

static bool mentions(const char *text, const char *const *phrases)
{
    for (; *phrases; phrases++)
        if (strstr(text, *phrases))
            return true;
    return false;
}

static const char *const overflows[] = {
    "context_length_exceeded",    "exceed_context_size_error",
    "prompt is too long",         "exceeds the maximum number of tokens",
    "maximum context length",     "exceeds the context length",
    "exceeds the context window", "exceeds the available context size",
    "exceed context limit",       NULL,
};
static const char *const no_tools[] = {
    "does not support tools",
    "enable-auto-tool-choice",
    "requires --jinja",
    "support tool use",
    "Function calling is not enabled",
    "calling is not supported",
    "calling` is not supported",
    "does not support function calling",
    "tools is not supported",
    "'tools' is not supported",
    NULL,
};
static const char *const bad_signatures[] = {
    "bound to a different conversation",
    "`signature`",
    "thought_signature",
    "hought signature",
    "invalid_encrypted_content",
    "blocks in the latest assistant message",
    NULL,
};
static const char *const exhausted_quotas[] = {"insufficient_quota", "PerDay", NULL};
static const char *const passing_errors[] = {"overloaded_error", "rate_limit", "server_error",
                                             "api_error", NULL};

static const char *headline(long status, const char *body)
{
    if (mentions(body, overflows))
        return "the conversation is too long for this model";
    if (mentions(body, no_tools))
        return "this model or server takes no tools";
    if (strstr(body, "API_KEY_INVALID"))
        status = 401;
    if (status == 402 || mentions(body, exhausted_quotas))
        return "the account is out of credit or quota";
    if (status >= 300 && status < 400)
        return "the address redirects, and redirects are not followed";
    switch (status) {
    case 401:
        return "the key is missing or wrong";
    case 403:
        return "access was denied";
    case 404:
        return "no such model or address";
    case 429:
        return "too many requests";
    case 503:
    case 529:
        return "the server is busy";
    default:
        return status >= 400 && status < 500 ? "the request was refused" : "the server failed";
    }
}

/* The sampling field that a refusal speaks of, by the name that a persona has for it. */
static const char *refused_field(long status, const cJSON *error, const char *said)
{
    static const char *const spellings[][6] = {
        {"temperature"},
        {"top_p", "topP"},
        {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens"},
    };
    for (size_t i = 0; i < COUNT(spellings) && (status == 400 || status == 422); i++)
        if (mentions(said, spellings[i]) ||
            mentions(json_text_or(error, "param", ""), spellings[i]))
            return spellings[i][0];
    return NULL;
}

static bool may_pass(long status, const cJSON *error, const char *body)
{
    /* This shape is llama.cpp's, which answers a malformed request with a 500. */
    bool malformed =
        json_long(error, "code", 0) == 500 && text_same(json_text(error, "type"), "server_error");
    if (malformed || mentions(body, exhausted_quotas) || mentions(body, overflows) ||
        mentions(body, no_tools))
        return false;
    if (!status)
        return mentions(body, passing_errors);
    return status == 408 || status == 409 || status == 429 || status >= 500;
}

static int64_t duration(const char *text, double unit_ms)
{
    char *end = NULL;
    double ms = text ? strtod(text, &end) * unit_ms : -1;
    return end != text && ms >= 0 ? (int64_t)MIN(ms, 1e12) : -1;
}

static int64_t requested_wait(const cJSON *headers, const cJSON *error)
{
    const char *after = json_text(headers, "retry-after");
    struct tm date = {0};
    int64_t wait = duration(json_text(headers, "retry-after-ms"), 1);
    if (wait < 0)
        wait = duration(after, 1000);
    if (wait < 0 && after && strptime(after, "%a, %d %b %Y %H:%M:%S GMT", &date)) {
        int64_t left = (int64_t)timegm(&date) * 1000 - loop_wall();
        wait = MAX(left, 0);
    }
    JSON_EACH (detail, json_get(error, "details"))
        if (wait < 0)
            wait = duration(json_text(detail, "retryDelay"), 1000);
    return wait;
}

/* `status` is 0 when there is none. */
static void read_error(struct problem *problem, long status, const cJSON *headers,
                       const cJSON *json, const char *body)
{
    const cJSON *error = unwrap(json);
    bool page = body[strspn(body, " \t\r\n")] == '<';
    AUTO_FREE char *said = quote(error, page ? "" : body);
    int64_t wait = requested_wait(headers, error);

    AUTO_BUF struct buf text = {0};
    enum fault fault = mentions(body, overflows)  ? FAULT_TOO_LONG
                       : mentions(body, no_tools) ? FAULT_NO_TOOLS
                                                  : FAULT_OTHER;
    const char *field = fault ? NULL : refused_field(status, error, said);
    if (field)
        buf_format(&text, "the server refuses this %s; change or clear it in the persona", field);
    else
        buf_put(&text, headline(status, body));
    if (status)
        buf_format(&text, " (HTTP %ld)", status);
    if (*said)
        buf_join(&text, ": ", said);
    if (status / 100 == 3 && json_text(headers, "location"))
        buf_format(&text, "; it points to %s", json_text(headers, "location"));
    if (wait > LONGEST_WAIT_MS)
        buf_format(&text, "; try again in %ld minutes", (long)((wait + 59999) / 60000));
    problem_set(problem, "%s", text.data);

    const char *advice = json_text(headers, "x-should-retry");
    /* Anthropic's rate limits name a wait, and its spending cap does not. */
    bool capped = status == 429 && wait < 0 && text_same(json_text(json, "type"), "error");
    problem->transient =
        advice ? text_same(advice, "true") : !capped && may_pass(status, error, body);
    problem->bad_signature = status == 400 && mentions(body, bad_signatures);
    problem->fault = !fault && (status == 400 || status == 404) ? FAULT_MAYBE_MODEL : fault;
    problem->wait_ms = wait;
}

void problem_from_response(struct problem *problem, const struct http_response *response,
                           const struct buf *body)
{
    if (response->fault != HTTP_OK && response->status < 300) {
        problem_set(problem, "%s", response->failure.text);
        problem->transient = response->fault == HTTP_BROKEN;
        problem->unreachable = response->fault == HTTP_UNREACHABLE;
        return;
    }
    AUTO_JSON cJSON *json = json_parse_bytes(buf_text(body), body->length, NULL);
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, buf_text(body), body->length);
    read_error(problem, response->status, response->headers, json, buf_text(&text));
}

void problem_from_event(struct problem *problem, const cJSON *event)
{
    AUTO_FREE char *body = event ? json_print(unwrap(event)) : xstrdup("");
    long code = json_long(unwrap(event), "code", 0);
    read_error(problem, code >= 400 && code < 600 ? code : 0, NULL, event, body);
}

int64_t problem_retry_after(const struct problem *problem, int retries)
{
    if (!problem->transient || retries >= MOST_RETRIES || problem->wait_ms > LONGEST_WAIT_MS)
        return -1;
    return problem->wait_ms >= 0 ? problem->wait_ms : (int64_t)FIRST_WAIT_MS << retries;
}

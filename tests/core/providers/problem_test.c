#include "core/providers/problem.h"

#include "core/providers/secrets.h"
#include "tests/core/providers/talk.h"

static struct problem answered(long status, const char *headers, const char *loose)
{
    AUTO_JSON cJSON *json = loose_json(headers);
    AUTO_FREE char *text = requoted(loose);
    struct problem problem;
    problem_from_response(&problem, &(struct http_response){status, json},
                          &(struct buf){text, strlen(text)});
    return problem;
}

Test(problem, each_answer_has_its_words_and_its_wait)
{
    static const struct {
        long status;
        const char *headers, *body, *words;
        int64_t wait_ms;
    } cases[] = {
        {400, "{}", "{'error':{'message':'Bad\\n\\u001b[2J.'}}", "refused (HTTP 400): Bad ␛[2J",
         -1},
        {400, "{}", "{'error':{'type':'exceed_context_size_error'}}", "too long for this", -1},
        {400, "{}", "[{'error':{'message':'Listed'}}]", ": Listed", -1},
        {400, "{}", "{'error':{'message':'Up','metadata':{'raw':'stream'}}}", ": Up: stream", -1},
        {404, "{}", "404 page not found\n", "or address (HTTP 404): 404 page not found", -1},
        {308, "{'location':'https://h/'}", "", "(HTTP 308); it points to https://h/", -1},
        {402, "{}", "", "out of credit", -1},
        {429, "{}", "{'error':{'type':'insufficient_quota'}}", "out of credit", -1},
        {429, "{'retry-after':'1.5'}", "", "too many requests", 1500},
        {429, "{'retry-after':'9','retry-after-ms':'70'}", "", "too many requests", 70},
        {429, "{'retry-after':'Sat, 01 Jan 2000 00:00:00 GMT'}", "", "too many requests", 0},
        {429, "{'retry-after':'Fri, 01 Jan 2100 00:00:00 GMT'}", "", "try again in", -1},
        {429, "{'retry-after':'3600'}", "", "try again in 60 minutes", -1},
        {429, "{'retry-after':'nan'}", "", "too many requests", 500},
        {429, "{}", "{'error':{'details':[{},{'retryDelay':'12.5s'}]}}", "too many", 12500},
        {500, "{}", "{'error':{'code':null,'type':'server_error'}}", "the server failed", 500},
        {500, "{}", "{'error':{'code':500,'type':'server_error'}}", "the server failed", -1},
        {529, "{'x-should-retry':'false'}", "", "the server is busy", -1},
        {429, "{}", "{'type':'error','error':{'type':'rate_limit_error'}}", "too many", -1},
        {429, "{'retry-after':'2'}", "{'type':'error','error':{}}", "too many", 2000},
        {429, "{}", "{'error':{'details':[{'quotaId':'RequestsPerDay'}]}}", "out of credit", -1},
        {400, "{}", "{'error':{'details':[{'reason':'API_KEY_INVALID'}]}}", "key is missing", -1},
        {400, "{}", "{'error':{'message':'No','param':'temperature'}}", "refuses this temperature",
         -1},
        {400, "{}", "{'error':{'message':'topP is out of range'}}", "refuses this top_p", -1},
        {400, "{'x-should-retry':'true'}", "", "refused", 500},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct problem problem = answered(cases[i].status, cases[i].headers, cases[i].body);
        expect_contains(problem.error.text, cases[i].words);
        cr_assert_eq(problem_retry_after(&problem, 0), cases[i].wait_ms, "case %zu", i);
    }
}

Test(problem, a_web_page_is_not_quoted_and_waits_double)
{
    struct problem problem = answered(502, "{}", "\n<html>Bad gateway</html>");
    expect_same(problem.error.text, "the server failed (HTTP 502)");
    cr_assert_eq(problem_retry_after(&problem, 1), 1000);
}

Test(problem, shortening_a_quote_leaves_no_part_of_a_key)
{
    secrets_value("SECRET-0123456789");
    for (int lead = 480; lead < 505; lead++) {
        AUTO_FREE char *body = xformat("%0*dxSECRET-0123456789 and more words", lead, 0);
        struct problem problem = answered(400, "{}", body);
        expect_lacks(problem.error.text, "xS");
    }
}

Test(problem, overflows_and_refused_tools_are_told_apart_and_never_retried)
{
    static const struct {
        const char *words;
        enum fault fault;
    } cases[] = {
        {"context_length_exceeded", FAULT_TOO_LONG},
        {"prompt is too long: 9 tokens", FAULT_TOO_LONG},
        {"input length and max_tokens exceed context limit", FAULT_TOO_LONG},
        {"The input exceeds the maximum number of tokens allowed", FAULT_TOO_LONG},
        {"The maximum context length is 8", FAULT_TOO_LONG},
        {"the input length exceeds the context length", FAULT_TOO_LONG},
        {"gemma:2b does not support tools", FAULT_NO_TOOLS},
        {"auto tool choice requires --enable-auto-tool-choice", FAULT_NO_TOOLS},
        {"tools param requires --jinja flag", FAULT_NO_TOOLS},
        {"No endpoints found that support tool use", FAULT_NO_TOOLS},
        {"tools.0.name: too long", FAULT_OTHER},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct problem problem = answered(500, "{}", cases[i].words);
        cr_assert_eq(problem.fault, cases[i].fault, "%s", cases[i].words);
        cr_assert_eq(problem.transient, cases[i].fault == FAULT_OTHER);
    }
}

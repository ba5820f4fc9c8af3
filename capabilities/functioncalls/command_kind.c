/* The kind command: a program, with the arguments as JSON on its standard input. */
#include "capabilities/functioncalls/invocation.h"
#include "capabilities/functioncalls/outcome.h"
#include "capabilities/gate.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/loop/child.h"
#include "core/providers/secrets.h"
#include "core/tools/environment.h"
#include "core/tools/functioncall.h"
#include "core/tools/script.h"
#include "core/tools/template.h"

/* Linux takes no longer word. */
enum { WORD_LIMIT = 128 << 10 };
/* Read beyond max_bytes, which must cut neither a key in half nor the reason for a failure. */
enum { SPARE = 64 << 10 };

static bool add_word(cJSON *argv, const char *template, const char *word, struct error *err)
{
    if (strlen(word) >= WORD_LIMIT || strstr(word, TEXT_NUL))
        return fail(err, "%s must be under %d KiB, without a NUL", template, WORD_LIMIT >> 10);
    if (*word == '-' && *template != '-' && !json_find(argv, "--"))
        return fail(err, "%s cannot start with a dash, which the program would take for an option",
                    template);
    json_push(argv, json_string(word));
    return true;
}

/* A list becomes a word for each item, and a word that lacks its argument is left out. */
static bool fill_word(cJSON *argv, const char *template, const cJSON *values, struct error *err)
{
    const cJSON *whole = template_whole(TEMPLATE_WORDS, template, values);
    if (!cJSON_IsArray(whole)) {
        AUTO_FREE char *word = template_fill(TEMPLATE_WORDS, template, values, buf_put, NULL);
        return !word || add_word(argv, template, word, err);
    }
    JSON_EACH (item, whole) {
        AUTO_FREE char *word = template_text(item);
        if (!add_word(argv, template, word, err))
            return false;
    }
    return true;
}

static bool may_take_value(const char *word)
{
    return *word == '-' && word[strspn(word, "-")] && !strpbrk(word, "={");
}

static bool fill_argv(cJSON *argv, const cJSON *templates, const cJSON *values, struct error *err)
{
    struct script_scan scan = {0};
    const char *before = "", *home = getenv("HOME");
    const char *option = NULL, *absent = NULL; /* as in --limit {n}, without an n */
    JSON_EACH (template, templates) {
        const char *text = template->valuestring;
        const cJSON *last = argv->child ? argv->child->prev : NULL;
        AUTO_FREE char *at_home =
            home && text_starts(text, "~/") ? xformat("%s%s", home, text + 1) : NULL;
        if (script_is_code(&scan, text))
            json_push(argv, json_copy(template));
        else if (!fill_word(argv, at_home ? at_home : text, values, err))
            return false;
        bool added = argv->child && argv->child->prev != last;
        if (added && absent)
            return fail(err,
                        "%s is needed, or %s could take the next word for it; the operator makes "
                        "it optional by joining the two",
                        absent, option);
        if (!added && *text != '-' && may_take_value(before)) {
            option = before;
            absent = text;
        }
        before = text;
    }
    return true;
}

static cJSON *argv_of(const struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *placed = functioncall_placeholders(invocation->config);
    AUTO_JSON cJSON *values = json_object();
    JSON_EACH (name, placed)
        if (!cJSON_IsNull(json_get(invocation->values, name->string)))
            json_set(values, name->string, json_copy(json_get(invocation->values, name->string)));
    cJSON *argv = json_array();
    if (fill_argv(argv, json_get(invocation->config, "argv"), values, err))
        return argv;
    cJSON_Delete(argv);
    return NULL;
}

bool command_kind_weigh(struct call *call, struct error *err)
{
    AUTO_INVOCATION struct invocation invocation = invocation_of(call);
    AUTO_JSON cJSON *argv = argv_of(&invocation, err);
    if (!argv)
        return fail_in(err, GATE_BAD_ARGUMENTS " and call %s again", call->tool->name);
    buf_format(&call->hold.summary, "call %s, which runs %s", call->tool->name,
               argv->child->valuestring);
    AUTO_FREE char *words = json_print(argv);
    buf_put(&call->hold.detail, words);
    JSON_EACH (entry, json_get(invocation.config, "env"))
        buf_format(&call->hold.detail, "\nwith %s=%s", entry->string, entry->valuestring);
    if (!json_equal(invocation.values, call->arguments)) {
        AUTO_FREE char *input = json_print(invocation.values);
        buf_format(&call->hold.detail, "\nwith the defaults, its input is %s", input);
    }
    secrets_scrub(&call->hold.detail);
    return true;
}

static void ended(void *context, const struct child_result *result, const struct error *failure)
{
    struct call *call = context;
    call_defer(call, NULL, NULL);
    AUTO_BUF struct buf out = {0};
    AUTO_BUF struct buf complaints = {0};
    text_adopt(&out, buf_text(&result->out), result->out.length);
    text_adopt(&complaints, buf_text(&result->err), result->err.length);
    call->acted = result->started;
    AUTO_INVOCATION struct invocation invocation = invocation_of(call);
    bool cut = result->out.length > invocation.max_bytes;
    secrets_scrub(&out);
    if (cut)
        buf_cut(&out, text_fit(out.data, invocation.max_bytes));
    AUTO_FREE char *excerpt = outcome_excerpt(&complaints, KEEP_END);
    if (failure) {
        /* A test runner or a linter reports by failing, so its output is the answer. */
        AUTO_BUF struct buf report = {0};
        buf_format(&report, "%s%s%s", failure->text, *excerpt ? ": " : "", excerpt);
        if (!text_blank(out.data))
            buf_format(&report, "\n%s output:\n%s", cut ? "The start of its" : "Its", out.data);
        call_finish(call, report.data);
        return;
    }
    if (*excerpt)
        json_set_text(call->result, "stderr", excerpt);
    outcome_answer(call, &out, cut);
}

static void stop(void *state)
{
    child_cancel(state);
}

bool command_kind_run(struct call *call, struct error *err)
{
    AUTO_INVOCATION struct invocation invocation = invocation_of(call);
    AUTO_JSON cJSON *words = argv_of(&invocation, err);
    AUTO_STRINGS string_list environment = {0};
    if (!words || !environment_for(json_get(invocation.config, "env"), &environment, err))
        return false;
    if ((VEC_LAST(environment) = run_cause_variable(call->run)))
        VEC_PUSH(environment, NULL);
    AUTO_STRINGS string_list argv = {0};
    JSON_EACH (word, words)
        VEC_PUSH(argv, xstrdup(word->valuestring));
    VEC_PUSH(argv, NULL);
    AUTO_FREE char *json = json_print(invocation.values);
    AUTO_FREE char *input = xformat("%s\n", json);
    struct child_request request = {argv.at, environment.at, input, invocation.max_bytes + SPARE,
                                    invocation.limit_ms};
    call->acted = true;
    call_defer(call, stop, child_start(&request, ended, call));
    return true;
}

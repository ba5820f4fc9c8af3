#include "core/providers/key.h"

#include <ctype.h>

#include "core/base/text.h"
#include "core/loop/child.h"
#include "core/providers/secrets.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { KEY_LIMIT = 16 << 10, COMMAND_MS = 60 * 1000 };

struct key_run {
    char *command; /* as JSON, which names its entry in `printed` */
    struct child *child;
    key_fn *done;
    void *context;
};

static cJSON *printed;

/* Some keys would pass for names, but no name is this long without being in capitals. */
static bool is_variable_name(const char *name)
{
    return !isdigit((unsigned char)*name) && !name[strspn(name, LOWER UPPER "0123456789_")] &&
           (strlen(name) < 32 || !strpbrk(name, LOWER));
}

bool key_check(const cJSON *holder, struct error *err)
{
    const char *variable = json_text(holder, "key_env");
    if (!text_blank(variable) && !is_variable_name(variable))
        return fail(err, "key_env: must name an environment variable, such as LOCAL_KEY, and "
                         "never hold the key itself");
    const cJSON *command = json_get(holder, "key_command");
    JSON_EACH (word, command)
        if (!cJSON_IsString(word) || (word == command->child && text_blank(word->valuestring)))
            return fail(err, "key_command: must be a program and its arguments, such as "
                             "[pass, show, openai]");
    return true;
}

char *key_known(const char *variable, const cJSON *command)
{
    AUTO_FREE char *name = json_print(command);
    const char *key = variable ? getenv(variable) : NULL;
    key = text_blank(key) ? json_text(printed, name) : key;
    return key ? text_trimmed(key) : NULL;
}

void key_forget(const cJSON *command)
{
    AUTO_FREE char *name = json_print(command);
    json_set(printed, name, NULL);
}

void key_cancel(struct key_run *run)
{
    if (!run)
        return;
    child_cancel(run->child);
    free(run->command);
    free(run);
}

/* The key is the first line, since password managers print notes below it. */
static void ended(void *context, const struct child_result *result, const struct error *failure)
{
    AUTO_FREE struct key_run *run = context;
    AUTO_FREE char *entry = run->command;
    const char *output = buf_text(&result->out);
    AUTO_FREE char *line = xstrndup(output, strcspn(output, "\n"));
    AUTO_FREE char *key = text_trimmed(line);
    secrets_value(key);
    if (failure || !*key || strlen(line) == KEY_LIMIT) {
        AUTO_BUF struct buf reason = {0};
        buf_format(&reason, "key_command: %s%s", failure ? failure->text : "it printed no key",
                   text_blank(result->err.data) ? "" : ": ");
        text_adopt(&reason, buf_text(&result->err), result->err.length);
        run->done(run->context, NULL, reason.data);
        return;
    }
    printed = printed ? printed : json_object();
    json_set(printed, entry, json_string(key));
    run->done(run->context, key, NULL);
}

struct key_run *key_run(const cJSON *command, key_fn *done, void *context)
{
    struct key_run *run = xmalloc(sizeof *run);
    *run = (struct key_run){json_print(command), NULL, done, context};
    VEC(char *) argv = {0};
    JSON_EACH (word, command)
        VEC_PUSH(argv, word->valuestring);
    VEC_PUSH(argv, NULL);
    AUTO_FREE char **environment = secrets_clean_environment();
    struct child_request request = {argv.at, environment, NULL, KEY_LIMIT, COMMAND_MS};
    run->child = child_start(&request, ended, run);
    VEC_FREE(argv);
    return run;
}

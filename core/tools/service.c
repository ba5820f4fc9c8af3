#include "core/tools/service.h"

#include "core/base/text.h"
#include "core/net/url.h"
#include "core/tools/environment.h"

enum { USUAL_SECONDS = 60 };

/* Plain YAML makes `command: server` a string, and a list is what was meant. */
static void list_lone_word(cJSON *body, const char *field)
{
    const char *word = json_text(body, field);
    if (word && *word && !strpbrk(word, " \t\n,")) {
        cJSON *list = json_array();
        json_push(list, json_string(word));
        json_set(body, field, list);
    }
}

void service_complete(cJSON *body)
{
    list_lone_word(body, "command");
    list_lone_word(body, "routine");
}

static bool check_command(const cJSON *body, const cJSON **where, struct error *err)
{
    if (json_count(*where = json_get(body, "headers")))
        return fail(err, "headers go with a url; a command takes env");
    const char *option = NULL;
    JSON_EACH (word, json_get(body, "command")) {
        *where = word;
        if (word == json_first(json_get(body, "command")) && text_blank(word->valuestring))
            return fail(err, "command: the first item must name a program");
        if (!environment_check_value(option, word->valuestring, err))
            return fail_in(err, "command");
        option = *word->valuestring == '-' ? word->valuestring : NULL;
    }
    return environment_check(json_get(body, "env"), where, err);
}

static bool check_address(const cJSON *body, const cJSON **where, struct error *err)
{
    if (json_count(*where = json_get(body, "env")))
        return fail(err, "env goes with a command; a url takes headers");
    const char *address = cJSON_GetStringValue(*where = json_get(body, "url"));
    struct url url;
    /* With variables in it, it can be read only once they are known. */
    if (!environment_check_value(NULL, address, err) ||
        (!strstr(address, "${") && !url_parse(address, &url, err)))
        return fail_in(err, "url");
    JSON_EACH (header, json_get(body, "headers")) {
        *where = header;
        if (!*header->string || strpbrk(header->string, ": \r\n") ||
            strpbrk(header->valuestring, "\r\n"))
            return fail(err, "headers: each needs a name of one word, and a value of one line");
        if (!environment_check_value(header->string, header->valuestring, err))
            return fail_in(err, "headers.%s", header->string);
    }
    return true;
}

bool service_check(const cJSON *body, const cJSON **where, struct error *err)
{
    if (strpbrk(json_text_or(body, "name", ""), ". *")) {
        *where = json_get(body, "name");
        return fail(err, "name: it begins its tools' names, so it can have no dot, space or star");
    }
    JSON_EACH (tool, json_get(body, "routine")) {
        *where = tool;
        if (strchr(tool->valuestring, '*') && !text_same(tool->valuestring, "*"))
            return fail(err, "routine: it takes no patterns; name each tool, or \"*\" for all");
    }
    bool runs = json_count(json_get(body, "command")), dials = !text_blank(json_text(body, "url"));
    if (runs == dials) {
        *where = runs ? json_get(body, "url") : body;
        return fail(err, "a service needs either a command or a url%s", runs ? ", not both" : "");
    }
    return runs ? check_command(body, where, err) : check_address(body, where, err);
}

cJSON *service_connection(const cJSON *body)
{
    static const char *const fields[] = {"command", "env", "url", "headers", "protocol"};
    cJSON *connection = json_object();
    for (size_t i = 0; i < COUNT(fields); i++)
        json_set(connection, fields[i], json_copy(json_get(body, fields[i])));
    return connection;
}

int64_t service_limit_ms(const cJSON *body)
{
    return (int64_t)(json_number(body, "timeout", USUAL_SECONDS) * 1000);
}

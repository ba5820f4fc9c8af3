#include "core/formats/jsonc.h"

#include "core/base/text.h"
#include "core/formats/format.h"
#include "core/formats/json_size.h"

static char *past_string(char *at)
{
    for (at++; *at && *at != '"'; at++)
        at += *at == '\\' && at[1];
    return at + !!*at;
}

/* NULL if no comment starts here, or it never ends. */
static char *past_comment(char *at)
{
    if (text_starts(at, "//"))
        return at + strcspn(at, "\n");
    char *end = text_starts(at, "/*") ? strstr(at + 2, "*/") : NULL;
    return end ? end + 2 : NULL;
}

/* With spaces, so that every line stays where it was. */
static void blank_extras(char *at)
{
    for (char *comma = NULL, *end; *at;) {
        if (*at == '/') {
            if (!(end = past_comment(at)))
                return;
            for (; at < end; at++)
                *at = *at == '\n' ? '\n' : ' ';
            continue;
        }
        if (comma && (*at == '}' || *at == ']'))
            *comma = ' ';
        if (!strchr(" \t\r\n", *at))
            comma = *at == ',' ? at : NULL;
        at = *at == '"' ? past_string(at) : at + 1;
    }
}

cJSON *jsonc_read(const char *text, struct error *err)
{
    AUTO_FREE char *plain = xstrdup(text);
    blank_extras(plain);
    if (!json_size_check(plain, strlen(plain), err)) {
        error_prefix(err, "1");
        return NULL;
    }
    cJSON *json = json_parse(plain, NULL);
    if (json)
        return json;
    const char *place = plain;
    cJSON_Delete(cJSON_ParseWithOpts(plain, &place, true));
    error_set(err, "%zu: not valid JSON; %s", format_line(plain, place),
              text_blank(plain) ? "this file is empty"
              : *place == '`'   ? "remove the ``` lines"
              : !*place         ? "it ends too soon"
              : *place == '\\'  ? "write a backslash twice"
                                : "check the commas, brackets and straight double quotes");
    return NULL;
}

/* Text with placeholders, variables or credentials. A value is never read as a template. */
#include "core/tools/credentials.h"
#include "core/tools/script.h"
#include "core/tools/template.h"
#include "core/tools/variables.h"
#include "tests/fuzz/fuzz.h"

#define VALUE "\x01{a}${A}"

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void check_template(enum template_syntax syntax, const char *text)
{
    AUTO_JSON cJSON *tree = json_string(text);
    AUTO_JSON cJSON *names = json_object(), *values = json_object();
    template_names(syntax, tree, names);
    REQUIRE(!names->child == !template_first(syntax, text));
    struct error err = {""};
    AUTO_FREE char *unfilled = template_fill(syntax, text, values, buf_put, &err);
    REQUIRE(!unfilled == !!names->child);
    fuzz_text(err.text);
    JSON_EACH (name, names)
        json_set_text(values, name->string, VALUE);
    AUTO_FREE char *filled = template_fill(syntax, text, values, buf_put, NULL);
    REQUIRE(filled);
    fuzz_text(filled);
    REQUIRE(strchr(text, *VALUE) || (count_of(filled, VALUE) == count_of(filled, "\x01") &&
                                     count_of(filled, VALUE) >= json_count(names)));
    AUTO_JSON cJSON *filled_tree = template_fill_tree(syntax, tree, values);
    fuzz_same(filled_tree->valuestring, filled);
}

void fuzz_input(const char *bytes, size_t length)
{
    AUTO_FREE char *text = fuzz_rest(bytes, bytes + length);
    check_template(TEMPLATE_WORDS, text);
    check_template(TEMPLATE_PATHS, text);

    for (struct variable variable = {0}; variable_next(text, &variable);)
        REQUIRE(variable.length && variable.at + variable.length <= strlen(text));
    AUTO_BUF struct buf expanded = {0};
    struct error err;
    fuzz_text(variables_expand(text, &expanded, &err) ? expanded.data : err.text);

    struct credential found;
    REQUIRE(!credential_find(NULL, text, &found) || found.at + found.length <= strlen(text));
    struct script_scan scan = {0};
    for (char *rest = text, *word; (word = strtok_r(rest, " ", &rest));)
        script_is_code(&scan, word);
}

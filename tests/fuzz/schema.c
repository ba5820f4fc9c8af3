/* A schema on the first line and a value on the second: a refusal is in words, and nothing changes.
 */
#include "core/docs/schema.h"

#include "tests/fuzz/fuzz.h"

void fuzz_input(const char *bytes, size_t length)
{
    const char *end = bytes + length;
    AUTO_FREE char *first = fuzz_line(&bytes, end);
    AUTO_FREE char *second = fuzz_rest(bytes, end);
    AUTO_JSON cJSON *schema = json_parse(first, NULL);
    AUTO_JSON cJSON *value = json_parse(second, NULL);
    struct error err = {""};
    if (!schema || !value)
        return;
    REQUIRE(schema_is_checkable(schema, &err) || *err.text);
    fuzz_text(err.text);
    AUTO_JSON cJSON *before = json_copy(value);
    const cJSON *where = NULL;
    *err.text = '\0';
    REQUIRE(schema_check(schema, value, "", &where, &err) || *err.text);
    fuzz_text(err.text);
    fuzz_same_json(value, before);
}

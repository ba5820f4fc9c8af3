/* A byte picks an adapter that parses, and each line is one argument. It always answers in words or
 * JSON. */
#include "capabilities/gate.h"
#include "tests/fuzz/fuzz.h"

static const struct {
    const char *tool, *fixed, *texts[3];
} adapters[] = {
    {"math.eval", "{}", {"expression"}},
    {"json.get", "{}", {"path", "json"}},
    {"json.format", "{}", {"json"}},
    {"time.add", "{\"months\":13,\"hours\":1.5}", {"time"}},
    {"time.between", "{}", {"from", "to"}},
    {"text.find", "{\"ignore_case\":true}", {"pattern", "text"}},
    {"text.replace", "{\"regex\":true}", {"pattern", "with", "text"}},
    {"text.convert", "{}", {"to", "text"}},
};

static void answered(void *done, const char *answer, bool refused)
{
    fuzz_text(answer);
    AUTO_JSON cJSON *result = json_parse(answer, NULL);
    REQUIRE(refused ? text_starts(answer, NOT_DONE) : cJSON_IsObject(result));
    *(bool *)done = true;
}

void fuzz_input(const char *bytes, size_t length)
{
    fuzz_store("adapters");
    const char *at = bytes + !!length;
    size_t which = (unsigned char)*bytes % COUNT(adapters);
    AUTO_JSON cJSON *arguments = json_parse(adapters[which].fixed, NULL);
    for (size_t i = 0; i < COUNT(adapters->texts) && adapters[which].texts[i]; i++) {
        AUTO_FREE char *line = fuzz_line(&at, bytes + length);
        json_set_text(arguments, adapters[which].texts[i], line);
    }
    AUTO_FREE char *text = json_print(arguments);
    struct caller caller = {0};
    bool done = false;
    gate_call(&caller, 0, adapters[which].tool, text, answered, &done);
    loop_run(&done);
    caller_forget(&caller);
}

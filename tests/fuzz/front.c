/* Front matter and YAML, once read, are written so that they read back the same. */
#include "core/formats/foreign/front.h"
#include "core/formats/yaml.h"
#include "tests/fuzz/fuzz.h"

static void check_yaml(const char *bytes, size_t length)
{
    struct error err;
    AUTO_JSON cJSON *trees = yaml_read(bytes, length, &err);
    REQUIRE(trees || strtol(err.text, NULL, 10) > 0);
    fuzz_text(trees ? NULL : err.text);
    fuzz_tree(trees);
    JSON_EACH (tree, trees) {
        AUTO_BUF struct buf text = {0};
        yaml_type(tree, NULL);
        if (!cJSON_IsObject(tree))
            continue;
        yaml_write(&text, tree);
        AUTO_JSON cJSON *again = yaml_read(text.data, text.length, &err);
        REQUIRE(json_count(again) == 1);
        yaml_type(again, NULL);
        fuzz_same_json(again->child, tree);
    }
}

static void check_front(const char *text)
{
    AUTO_FRONT struct front front = front_read(text);
    REQUIRE(cJSON_IsObject(front.keys) && front.body >= text && front.body <= text + strlen(text));
    fuzz_tree(front.keys);
    JSON_EACH (key, front.keys) {
        AUTO_JSON cJSON *list = front_list(key);
        fuzz_tree(list);
    }
    AUTO_BUF struct buf written = {0};
    yaml_type(front.keys, NULL);
    front_write(&written, front.keys, front.body);
    AUTO_FRONT struct front again = front_read(buf_text(&written));
    yaml_type(again.keys, NULL);
    fuzz_same_json(again.keys, front.keys);
    AUTO_FREE char *body = text_trimmed(front.body);
    AUTO_FREE char *body_again = text_trimmed(again.body);
    fuzz_same(body_again, body);
}

void fuzz_input(const char *bytes, size_t length)
{
    check_yaml(bytes, length);
    /* An importer is given nothing else. */
    if (text_valid(bytes, length) == strlen(bytes) && !strchr(bytes, '\r'))
        check_front(bytes);
}

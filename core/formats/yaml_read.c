#include "core/formats/yaml.h"

#include <strings.h>
#include <yaml.h>

#include "core/base/text.h"

/* A node's line, and whether it was unquoted, ride in `valueint`, which nothing else reads. */
static void mark(cJSON *node, size_t line, bool plain)
{
    node->valueint = (int)(line * 2 + plain);
}

int yaml_line(const cJSON *node)
{
    return node->valueint / 2;
}

static bool is_plain(const cJSON *node)
{
    return cJSON_IsString(node) && node->valueint % 2;
}

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *bytes;
    size_t length;
    struct error *err;
};

static size_t line_of(const struct reader *reader)
{
    return reader->event.start_mark.line + 1;
}

static const char *advice(const char *problem)
{
    static const char *const hints[][2] = {
        {"mapping values are not allowed", "check the indent, and quote text that contains \": \""},
        {"alphabetic or numeric", "quote text that starts with * or &"},
        {"cannot start any token", "indent with spaces, and quote text that starts with @, ` or %"},
        {"tab character", "indent with spaces, not tabs"},
        {"unknown escape", "put text with backslashes in single quotes"},
        {"expected", "check the indent and the quotes"},
    };
    for (size_t i = 0; i < COUNT(hints); i++)
        if (strstr(problem, hints[i][0]))
            return hints[i][1];
    return NULL;
}

#define NO_BREAK_SPACE "\xc2\xa0"

/* Pasting leaves these behind, and libyaml blames something else, often on a later line. */
static bool check_pasted(const struct reader *reader, size_t last_line)
{
    AUTO_FREE char *text = xstrndup(reader->bytes, reader->length);
    const char *at = text;
    for (size_t line = 1; at && line <= last_line; line++) {
        const char *word = at + strspn(at, " -"), *after_key = word + strcspn(word, ": \n");
        if (line == last_line && text_starts(at, "```"))
            return fail(reader->err, "%zu: this is a Markdown fence; remove the ``` lines", line);
        if (line + 1 >= last_line &&
            (text_starts(word, NO_BREAK_SPACE) || text_starts(after_key, ":" NO_BREAK_SPACE)))
            return fail(reader->err, "%zu: this line has a no-break space; type a plain one", line);
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    return true;
}

static bool explain(const struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *problem = parser->problem ? parser->problem : "unreadable";
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t i = 0; i < MIN(parser->problem_offset, reader->length); i++)
            line += reader->bytes[i] == '\n';
        if (strstr(problem, "control characters"))
            return fail(reader->err,
                        "%zu: this line has a control character; remove it, or write it as an "
                        "escape such as \\e in double quotes",
                        line);
        return fail(reader->err, "%zu: this is not UTF-8 text (%s); save the file as UTF-8", line,
                    problem);
    }
    /* A scanner that ran off the end knows only where the unfinished thing began. */
    bool unfinished = strstr(problem, "end of stream") || strstr(problem, "could not find");
    size_t line = (unfinished ? parser->context_mark : parser->problem_mark).line + 1;
    if (!check_pasted(reader, line))
        return false;
    const char *hint = advice(problem);
    return fail(reader->err, "%zu: not valid YAML: %s%s%s", line, problem, hint ? "; " : "",
                hint ? hint : "");
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || explain(reader);
}

static bool refuse_alias(const struct reader *reader)
{
    return fail(reader->err,
                "%zu: aliases are not read; write the value out, or quote text that starts with *",
                line_of(reader));
}

static cJSON *read_node(struct reader *reader, int depth);

static cJSON *read_scalar(const struct reader *reader)
{
    const yaml_event_t *event = &reader->event;
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, (const char *)event->data.scalar.value, event->data.scalar.length);
    cJSON *node = json_string(buf_text(&text));
    mark(node, line_of(reader), event->data.scalar.plain_implicit);
    return node;
}

static bool read_items(struct reader *reader, cJSON *array, int depth)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!json_push(array, read_node(reader, depth)))
            return false;
    }
    return false;
}

static int by_key_then_line(const void *a, const void *b)
{
    const cJSON *x = *(const cJSON *const *)a, *y = *(const cJSON *const *)b;
    int order = strcmp(x->string, y->string);
    return order ? order : yaml_line(x) - yaml_line(y);
}

static bool check_unique_keys(const cJSON *object, struct error *err)
{
    VEC(const cJSON *) members = {0};
    JSON_EACH (member, object)
        VEC_PUSH(members, member);
    if (members.count)
        qsort(members.at, members.count, VEC_SIZE(members), by_key_then_line);
    bool unique = true;
    for (size_t i = 1; unique && i < members.count; i++) {
        const cJSON *first = members.at[i - 1], *again = members.at[i];
        if (text_same(first->string, again->string))
            unique = fail(err, "%d: duplicate key \"%s\" (first on line %d); %s", yaml_line(again),
                          again->string, yaml_line(first),
                          text_same(again->string, "type") || text_same(again->string, "name")
                              ? "keep one, or put --- between two documents"
                              : "keep one");
    }
    VEC_FREE(members);
    return unique;
}

static bool read_members(struct reader *reader, cJSON *object, int depth)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return check_unique_keys(object, reader->err);
        size_t line = line_of(reader);
        if (reader->event.type == YAML_ALIAS_EVENT)
            return refuse_alias(reader);
        if (reader->event.type != YAML_SCALAR_EVENT)
            return fail(reader->err, "%zu: a key must be text; quote a value that starts with {{",
                        line);
        AUTO_JSON cJSON *key = read_scalar(reader);
        cJSON *value = advance(reader) ? read_node(reader, depth) : NULL;
        if (!value)
            return false;
        mark(value, line, is_plain(value));
        cJSON_AddItemToObject(object, key->valuestring, value);
    }
    return false;
}

static cJSON *read_node(struct reader *reader, int depth)
{
    yaml_event_type_t type = reader->event.type;
    if (type == YAML_SCALAR_EVENT)
        return read_scalar(reader);
    if (type == YAML_ALIAS_EVENT) {
        refuse_alias(reader);
        return NULL;
    }
    if (depth >= YAML_DEPTH) {
        error_set(reader->err, "%zu: nested deeper than the limit of %d", line_of(reader),
                  YAML_DEPTH);
        return NULL;
    }
    bool mapping = type == YAML_MAPPING_START_EVENT;
    cJSON *node = mapping ? json_object() : json_array();
    mark(node, line_of(reader), false);
    if ((mapping ? read_members : read_items)(reader, node, depth + 1))
        return node;
    cJSON_Delete(node);
    return NULL;
}

static bool read_documents(struct reader *reader, cJSON *documents)
{
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        cJSON *tree = advance(reader) ? read_node(reader, 0) : NULL;
        if (!tree)
            return false;
        if (is_plain(tree) && !*tree->valuestring)
            cJSON_Delete(tree);
        else
            json_push(documents, tree);
    }
    return false;
}

cJSON *yaml_read(const char *bytes, size_t length, struct error *err)
{
    struct reader reader = {.bytes = bytes, .length = length, .err = err};
    if (!yaml_parser_initialize(&reader.parser))
        die("out of memory");
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes, length);
    cJSON *documents = json_array();
    if (!read_documents(&reader, documents)) {
        cJSON_Delete(documents);
        documents = NULL;
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return documents;
}

static bool is_any_of(const char *text, const char *a, const char *b, const char *c)
{
    return !strcasecmp(text, a) || !strcasecmp(text, b) || !strcasecmp(text, c);
}

/* Changes a scalar in place, keeping its key, its line and its neighbours. */
static void become(cJSON *node, cJSON *value)
{
    free(node->valuestring);
    node->type = value->type;
    node->valuestring = value->valuestring;
    node->valuedouble = value->valuedouble;
    value->valuestring = NULL;
    cJSON_Delete(value);
}

/* Reads `1`, `+1`, `.5` and `1.`, which people write and JSON does not allow. */
static cJSON *read_number(const char *text)
{
    bool negative = *text == '-';
    text += negative || *text == '+';
    size_t length = strlen(text);
    if (*text == '-' || !strpbrk(text, "0123456789") || text[strspn(text, "0123456789.eE+-")])
        return NULL;
    AUTO_FREE char *literal = xformat("%s%s%s%s", negative ? "-" : "", *text == '.' ? "0" : "",
                                      text, text[length - 1] == '.' ? "0" : "");
    return json_parse(literal, NULL);
}

static void type_scalar(cJSON *node, const char *wanted)
{
    const char *text = node->valuestring;
    bool numeric = text_same(wanted, "number") || text_same(wanted, "integer");
    bool boolean = text_same(wanted, "boolean");
    if (!is_plain(node) && !numeric && !boolean)
        return;
    cJSON *value = NULL;
    if (is_plain(node) && is_any_of(text, "", "~", "null"))
        value = cJSON_CreateNull();
    else if (text_same(wanted, "string"))
        return;
    else if (!strcasecmp(text, "true") || (boolean && is_any_of(text, "yes", "on", "y")))
        value = cJSON_CreateTrue();
    else if (!strcasecmp(text, "false") || (boolean && is_any_of(text, "no", "off", "n")))
        value = cJSON_CreateFalse();
    else
        value = read_number(text);
    if (value)
        become(node, value);
}

static const cJSON *member_schema(const cJSON *schema, const char *key)
{
    const cJSON *own = json_get(json_get(schema, "properties"), key);
    return own ? own : json_get(schema, "additionalProperties");
}

void yaml_type(cJSON *tree, const cJSON *schema)
{
    if (cJSON_IsString(tree))
        type_scalar(tree, json_find(json_get(schema, "type"), "string")
                              ? "string"
                              : json_text(schema, "type"));
    JSON_EACH (child, tree)
        yaml_type(child, cJSON_IsArray(tree) ? json_get(schema, "items")
                                             : member_schema(schema, child->string));
}

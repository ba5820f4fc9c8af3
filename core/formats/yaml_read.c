#include "core/formats/yaml.h"

#include <strings.h>
#include <yaml.h>

#include "core/base/text.h"

enum { MOST_TAGS = 100 };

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
    size_t length, given; /* to the parser */
    size_t values;
    struct error *err;
};

/* libyaml compares each %TAG with all those before it, and reports none until the last. */
static bool too_many_tags(const yaml_parser_t *parser)
{
    return parser->tag_directives.top - parser->tag_directives.start > MOST_TAGS;
}

static int give_bytes(void *context, unsigned char *buffer, size_t size, size_t *length)
{
    struct reader *reader = context;
    *length = MIN(size, reader->length - reader->given);
    memcpy(buffer, reader->bytes + reader->given, *length);
    reader->given += *length;
    return !too_many_tags(&reader->parser);
}

static bool check_depth(int depth, struct error *err)
{
    return depth < YAML_DEPTH || fail(err, "nested deeper than the limit of %d", YAML_DEPTH);
}

/* Counts the value that is number `place`, from 1, in its list or mapping. */
static bool count_value(size_t *values, size_t place, struct error *err)
{
    if (place > YAML_ITEMS)
        return fail(err, "more items in a row than the limit of %d", YAML_ITEMS);
    return ++*values <= YAML_VALUES || fail(err, "more values than the limit of %d", YAML_VALUES);
}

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
        {"Unicode character escape", "type the character, or write one escape: \\U0001F527"},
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
    if (too_many_tags(parser))
        return fail(reader->err, "1: more %%TAG lines than the limit of %d", MOST_TAGS);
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

static cJSON *read_node(struct reader *reader, int depth, size_t place);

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
    for (size_t place = 1; advance(reader); place++) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!json_push(array, read_node(reader, depth, place)))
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

/* A member with the same key as *first, or NULL. */
static const cJSON *repeated_key(const cJSON *object, const cJSON **first)
{
    VEC(const cJSON *) members = {0};
    JSON_EACH (member, object)
        VEC_PUSH(members, member);
    VEC_SORT(members, by_key_then_line);
    const cJSON *again = NULL;
    for (size_t i = 1; !again && i < members.count; i++) {
        *first = members.at[i - 1];
        again = text_same((*first)->string, members.at[i]->string) ? members.at[i] : NULL;
    }
    VEC_FREE(members);
    return again;
}

static bool check_unique_keys(const cJSON *object, struct error *err)
{
    const cJSON *first = NULL, *again = repeated_key(object, &first);
    return !again || fail(err, "%d: duplicate key \"%s\" (first on line %d); %s", yaml_line(again),
                          again->string, yaml_line(first),
                          text_same(again->string, "type") || text_same(again->string, "name")
                              ? "keep one, or put --- between two documents"
                              : "keep one");
}

static bool read_members(struct reader *reader, cJSON *object, int depth)
{
    for (size_t place = 1; advance(reader); place++) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return check_unique_keys(object, reader->err);
        size_t line = line_of(reader);
        if (reader->event.type == YAML_ALIAS_EVENT)
            return refuse_alias(reader);
        if (reader->event.type != YAML_SCALAR_EVENT)
            return fail(reader->err, "%zu: a key must be text; quote a value that starts with {{",
                        line);
        AUTO_JSON cJSON *key = read_scalar(reader);
        cJSON *value = advance(reader) ? read_node(reader, depth, place) : NULL;
        if (!value)
            return false;
        mark(value, line, is_plain(value));
        cJSON_AddItemToObject(object, key->valuestring, value);
    }
    return false;
}

static cJSON *read_node(struct reader *reader, int depth, size_t place)
{
    yaml_event_type_t type = reader->event.type;
    if (!count_value(&reader->values, place, reader->err) ||
        (type != YAML_SCALAR_EVENT && !check_depth(depth, reader->err))) {
        error_prefix(reader->err, "%zu", line_of(reader));
        return NULL;
    }
    if (type == YAML_SCALAR_EVENT)
        return read_scalar(reader);
    if (type == YAML_ALIAS_EVENT) {
        refuse_alias(reader);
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
    for (size_t count = 0; advance(reader);) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        cJSON *tree = advance(reader) ? read_node(reader, 0, ++count) : NULL;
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
    AUTO_BUF struct buf respelt = {0};
    yaml_respell_json(&respelt, bytes, length);
    struct reader reader = {.bytes = buf_text(&respelt), .length = respelt.length, .err = err};
    if (!yaml_parser_initialize(&reader.parser))
        die("out of memory");
    yaml_parser_set_input(&reader.parser, give_bytes, &reader);
    cJSON *documents = json_array();
    if (!read_documents(&reader, documents)) {
        cJSON_Delete(documents);
        documents = NULL;
    }
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return documents;
}

static bool holds(const cJSON *node, int depth, size_t *values, struct error *err)
{
    if ((cJSON_IsArray(node) || cJSON_IsObject(node)) && !check_depth(depth, err))
        return false;
    size_t place = 0;
    JSON_EACH (item, node)
        if (!count_value(values, ++place, err) || !holds(item, depth + 1, values, err))
            return false;
    const cJSON *first, *again = cJSON_IsObject(node) ? repeated_key(node, &first) : NULL;
    return !again || fail(err, "duplicate key \"%s\"; keep one", again->string);
}

bool yaml_holds(const cJSON *tree, struct error *err)
{
    return holds(tree, 0, &(size_t){1}, err);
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

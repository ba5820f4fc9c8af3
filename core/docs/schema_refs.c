/* Following a $ref within its own schema: by pointer, by $anchor and by $id. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/docs/schema_walk.h"

enum { LONGEST_ADDRESS = 2048 };

void schema_foreign_free(struct foreign *foreign)
{
    VEC_FREE(foreign->sites);
    VEC_FREE(foreign->named);
    index_free(&foreign->names);
    cJSON_Delete(foreign->texts);
}

/* RFC 3986, as far as schemas use it. Addresses are only ever compared. */
static char *joined(const char *base, const char *reference)
{
    size_t length = strlen(base), origin = 0;
    const char *slashes = strstr(base, "://");
    if (slashes)
        origin = (size_t)(slashes + 3 - base) + strcspn(slashes + 3, "/");
    if (reference[strcspn(reference, ":/#")] == ':')
        return xstrdup(reference);
    if (!*reference || *reference == '#')
        return xformat("%s%s", base, reference);
    if (*reference == '/')
        return xformat("%.*s%s", (int)origin, base, reference);
    for (bool up = true; up;) {
        while (length > origin && base[length - 1] != '/')
            length--;
        reference += text_starts(reference, "./") ? 2 : 0;
        if ((up = text_starts(reference, "../"))) {
            reference += 3;
            length -= length > origin + 1;
        }
    }
    return xformat("%.*s%s", (int)length, base, reference);
}

/* Returns the address, without any fragment. */
static const char *add_name(struct foreign *foreign, const char *base, const char *name,
                            const cJSON *schema)
{
    AUTO_FREE char *whole = joined(base, name);
    if (strlen(whole) > LONGEST_ADDRESS)
        return base;
    if (*whole && whole[strlen(whole) - 1] == '#')
        whole[strlen(whole) - 1] = '\0';
    const char *kept = json_push(foreign->texts, json_string(whole))->valuestring;
    if (index_add(&foreign->names, kept, foreign->named.count))
        VEC_PUSH(foreign->named, schema);
    return strchr(kept, '#') ? base : kept;
}

static void add_sites(struct foreign *foreign, const cJSON *schema, const char *base)
{
    static const char *const anchors[] = {"$anchor", "$dynamicAnchor"};
    if (json_text(schema, "$id"))
        base = add_name(foreign, base, json_text(schema, "$id"), schema);
    for (size_t i = 0; i < COUNT(anchors); i++) {
        if (!json_text(schema, anchors[i]))
            continue;
        AUTO_FREE char *fragment = xformat("#%s", json_text(schema, anchors[i]));
        add_name(foreign, base, fragment, schema);
    }
    VEC_PUSH(foreign->sites, (struct site){schema, base});
    JSON_EACH (given, cJSON_IsObject(schema) && schema_spend(foreign) ? schema : NULL)
        for (const cJSON *inner = NULL; (inner = schema_inner(given, inner));)
            add_sites(foreign, inner, base);
}

static int by_address(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const struct site *)a)->schema;
    uintptr_t y = (uintptr_t)((const struct site *)b)->schema;
    return (x > y) - (x < y);
}

static const struct site *site_of(const struct foreign *foreign, const cJSON *schema)
{
    return bsearch(&(struct site){schema}, foreign->sites.at, foreign->sites.count,
                   VEC_SIZE(foreign->sites), by_address);
}

bool schema_is_site(const struct foreign *foreign, const cJSON *node)
{
    return site_of(foreign, node);
}

/* The next part of a JSON pointer in a URL's fragment, past its slash. */
static char *take_part(const char **pointer)
{
    struct buf part = {0};
    const char *at = *pointer + 1;
    for (; *at && *at != '/'; at++) {
        if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            buf_char(&part, (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16));
            at += 2;
        } else if (*at == '~' && (at[1] == '0' || at[1] == '1')) {
            buf_char(&part, *++at == '0' ? '~' : '/');
        } else {
            buf_char(&part, *at);
        }
    }
    *pointer = at;
    return buf_take(&part);
}

static const cJSON *member_named(const cJSON *parent, const char *name)
{
    size_t digits = strspn(name, "0123456789");
    if (cJSON_IsArray(parent) && digits && digits < 9 && !name[digits])
        return cJSON_GetArrayItem(parent, (int)strtol(name, NULL, 10));
    return json_get(parent, name);
}

const cJSON *schema_resolve(struct foreign *foreign, const cJSON *schema)
{
    if (!foreign->texts) {
        foreign->texts = json_array();
        add_sites(foreign, foreign->root, add_name(foreign, "", "", foreign->root));
        VEC_SORT(foreign->sites, by_address);
    }
    /* A pointer can lead anywhere, as OpenAPI's do to #/components. */
    const struct site *site = site_of(foreign, schema);
    AUTO_FREE char *address =
        joined((site ? site : site_of(foreign, foreign->root))->base, json_text(schema, "$ref"));
    char *mark = strchr(address, '#');
    const char *pointer = "";
    if (mark && (mark[1] == '/' || !mark[1])) {
        *mark = '\0';
        pointer = mark + 1;
    }
    ssize_t position = index_find(&foreign->names, address);
    const cJSON *at = position < 0 ? NULL : foreign->named.at[position];
    while (at && *pointer) {
        AUTO_FREE char *part = take_part(&pointer);
        at = member_named(at, part);
    }
    return cJSON_IsObject(at) || cJSON_IsBool(at) ? at : NULL;
}

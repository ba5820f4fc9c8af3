#include "core/apps/permission.h"

#include "core/base/text.h"

const char *permission_of(const char *kind, const char *permission)
{
    size_t length = strlen(kind);
    bool fits = strncmp(permission, kind, length) == 0 && permission[length] == ':';
    return fits ? permission + length + 1 : NULL;
}

const struct doctype *permission_collection(const char *rest, bool *writes, struct error *err)
{
    size_t length = strcspn(rest, ":");
    *writes = !rest[length];
    if (!*writes && !text_same(rest + length, ":read")) {
        error_set(err, "only :read may follow a collection; without it, the app may write too");
        return NULL;
    }
    AUTO_FREE char *collection = xstrndup(rest, length);
    return doctype_find(collection, err);
}

char *permission_system(const char *tool)
{
    const char *dot = strchr(tool, '.');
    return dot ? xformat("%.*s.*", (int)(dot - tool), tool) : NULL;
}

static bool check_name(const char *name, const char *noun, bool has_families, struct error *err)
{
    if (text_blank(name))
        return fail(err, "name a %s after the colon", noun);
    if (name[0] == ' ' || name[strlen(name) - 1] == ' ')
        return fail(err, "leave out the space beside the name");
    const char *star = strchr(name, '*'), *dot = strchr(name, '.');
    return !star || (has_families && dot != name && text_same(dot, ".*")) ||
           fail(err, "grant each %s by name%s", noun,
                has_families ? ", or all of one system's, as in adapters:text.*" : "");
}

static bool refuse_kind(const char *permission, struct error *err)
{
    static const char *const kinds[] = {"adapters", "personas", "db"};
    AUTO_FREE char *kind = xstrndup(permission, strcspn(permission, ":"));
    struct nearest nearest = {.word = kind};
    for (size_t i = 0; i < COUNT(kinds); i++)
        text_consider(&nearest, kinds[i]);
    if (nearest.best && permission[strlen(kind)])
        return fail(err, "did you mean \"%s%.128s\"?", nearest.best, permission + strlen(kind));
    return fail(err, "write adapters:TOOL, personas:NAME, db:COLLECTION or db:COLLECTION:read");
}

bool permission_check(const char *permission, struct error *err)
{
    const char *tool = permission_of("adapters", permission);
    const char *persona = permission_of("personas", permission);
    const char *collection = permission_of("db", permission);
    bool writes;
    bool fits = tool         ? check_name(tool, "tool", true, err)
                : persona    ? check_name(persona, "persona", false, err)
                : collection ? permission_collection(collection, &writes, err) != NULL
                             : refuse_kind(permission, err);
    return fits || fail_in(err, "\"%.128s\"", permission);
}

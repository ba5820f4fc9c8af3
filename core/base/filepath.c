#include "core/base/filepath.h"

#include "core/base/text.h"

const char *filepath_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *filepath_real(const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        return real;
    const char *slash = strrchr(path, '/');
    AUTO_FREE char *parent = slash ? xstrndup(path, (size_t)(slash - path)) : xstrdup(".");
    AUTO_FREE char *above =
        !*parent || text_same(parent, path) ? xstrdup("") : filepath_real(parent);
    const char *name = slash ? slash + 1 : path;
    return xformat("%s%s%s", above, *name && !text_same(above, "/") ? "/" : "", name);
}

const char *filepath_beneath(const char *top, const char *path)
{
    size_t length = text_same(top, "/") ? 0 : strlen(top);
    bool inside = strncmp(top, path, length) == 0 && (!path[length] || path[length] == '/');
    return inside ? path + length : NULL;
}

bool filepath_lies_in(const char *inner, const char *outer)
{
    if (text_blank(inner) || text_blank(outer))
        return false;
    AUTO_FREE char *path = filepath_real(inner);
    AUTO_FREE char *folder = filepath_real(outer);
    return filepath_beneath(folder, path);
}

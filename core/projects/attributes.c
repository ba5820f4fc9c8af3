#include "core/projects/attributes.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>

#define ACL "system.posix_acl_access"

static bool copy_one(int from, int to, const char *name)
{
    AUTO_FREE char *value = xmalloc(XATTR_SIZE_MAX);
    ssize_t size = fgetxattr(from, name, value, XATTR_SIZE_MAX);
    if (size >= 0)
        return fsetxattr(to, name, value, (size_t)size, 0) == 0;
    if (errno != ENODATA && errno != ENOTSUP)
        return false;
    /* A new file starts with its folder's default ACL, which may let more people in. */
    return fremovexattr(to, name) == 0 || errno == ENODATA || errno == ENOTSUP;
}

static bool copy_extended(int from, int to)
{
    AUTO_FREE char *names = xmalloc(XATTR_LIST_MAX);
    ssize_t size = flistxattr(from, names, XATTR_LIST_MAX);
    if (size < 0)
        return errno == ENOTSUP;
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        /* Capabilities and signatures vouch for the old bytes, and policy decides on a label. */
        if (text_same(name, "security.selinux"))
            copy_one(from, to, name);
        else if (!text_starts(name, "security.") && !text_same(name, ACL) &&
                 !copy_one(from, to, name))
            return false;
    }
    /* Last, since it may take away our leave to write the others. */
    return copy_one(from, to, ACL);
}
#elif defined __APPLE__
#include <copyfile.h>

static bool copy_extended(int from, int to)
{
    return fcopyfile(from, to, NULL, COPYFILE_ACL | COPYFILE_XATTR) == 0;
}
#else
static bool copy_extended(int from, int to)
{
    return true;
}
#endif

bool attributes_copy(int from, int to)
{
    struct stat old;
    if (fstat(from, &old) != 0)
        return false;
    mode_t mode = old.st_mode & 07777;
    if (fchown(to, old.st_uid, old.st_gid) != 0) {
        mode &= ~(mode_t)S_ISUID;
        if (fchown(to, (uid_t)-1, old.st_gid) != 0)
            mode &= ~(mode_t)(S_ISGID | S_IRWXG) | (mode & S_IRWXO) << 3;
    }
    return copy_extended(from, to) && fchmod(to, mode) == 0;
}

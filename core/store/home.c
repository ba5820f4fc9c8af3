#include "core/store/home.h"

#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/vfs.h>
#else
#include <sys/mount.h>
#endif

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"

static char *folder;
static bool shared;

static char *find_folder(const char *variable, const char *usual)
{
    const char *own = getenv("LEVI_HOME"), *xdg = getenv(variable), *home = getenv("HOME");
    if (!text_blank(own))
        return xstrdup(own);
    if (xdg && *xdg == '/')
        return xformat("%s/levi", xdg);
    return text_blank(home) ? NULL : xformat("%s/%s/levi", home, usual);
}

bool home_find(struct error *err)
{
    free(folder);
    folder = find_folder("XDG_DATA_HOME", ".local/share");
    return folder || fail(err, "there is nowhere to keep data: set HOME or LEVI_HOME");
}

bool home_make(const char *name)
{
    AUTO_FREE char *path = *name ? home_path(name) : xstrdup(folder);
    return file_make_folder(path, NULL);
}

char *home_path(const char *name)
{
    return xformat("%s/%s", folder, name);
}

char *home_config_path(const char *name)
{
    AUTO_FREE char *config = find_folder("XDG_CONFIG_HOME", ".config");
    return config ? xformat("%s/%s", config, name) : NULL;
}

bool home_contains(const char *path)
{
    AUTO_FREE char *config = home_config_path("");
    return filepath_lies_in(path, folder) || filepath_lies_in(path, config);
}

static bool is_remote(const struct statfs *info)
{
#ifdef __linux__
    static const uint32_t kinds[] = {
        0x00006969, /* NFS */
        0x0000517b, /* SMB */
        0xff534d42, /* CIFS */
        0xfe534d42, /* SMB2 */
        0x5346414f, /* OpenAFS */
        0x6b414653, /* kAFS */
        0x73757245, /* Coda */
        0x00c36400, /* Ceph */
        0x01021997, /* 9P */
        0x0bd00bd0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
        0xaad7aaea, /* PanFS */
        0x01161970, /* GFS2 */
        0x7461636f, /* OCFS2 */
        0x786f4256, /* VirtualBox */
        0x65735546, /* FUSE, which may be sshfs, GlusterFS or virtiofs */
    };
    for (size_t i = 0; i < COUNT(kinds); i++)
        if ((uint32_t)info->f_type == kinds[i])
            return true;
    return false;
#else
    return !(info->f_flags & MNT_LOCAL);
#endif
}

/* To the host that exports it, the folder looks local, so the others leave word. */
void home_survey(int fd)
{
    AUTO_FREE char *marker = home_path("shared");
    struct statfs info;
    shared = access(marker, F_OK) == 0;
    if (shared || fstatfs(fd, &info) != 0 || !is_remote(&info))
        return;
    shared = true;
    int made = open(marker, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (made >= 0)
        close(made);
}

bool home_is_shared(void)
{
    return shared;
}

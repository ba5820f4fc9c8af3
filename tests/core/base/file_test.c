#include "core/base/file.h"

#include <sys/stat.h>

#include "tests/support/sandbox.h"

Test(file, reading_keeps_every_byte_up_to_the_limit)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *path = sandbox_write_bytes(box, "file", "a\0b", 3);
    AUTO_BUF struct buf bytes = {0};

    cr_assert(file_read(path, 3, &bytes, NULL));
    cr_assert(bytes.length == 3 && !memcmp(bytes.data, "a\0b", 3));
    cr_assert_not(file_read(path, 2, &bytes, NULL));
}

Test(file, endless_input_is_refused_at_the_limit)
{
    AUTO_BUF struct buf bytes = {0};
    struct error err;
    cr_assert_not(file_read("/dev/zero", 1 << 20, &bytes, &err));
    expect_same(err.text, "larger than the limit of 1 MiB");
    cr_assert_not(file_read("/dev/zero", 64 << 10, &bytes, &err));
    expect_same(err.text, "larger than the limit of 64 KiB");
}

Test(file, new_folders_and_their_parents_are_private)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *inner = sandbox_format(box, "%s/a/b/", box->home);
    cr_assert(file_make_folder(inner, NULL));
    cr_assert(file_make_folder(inner, NULL));

    struct stat info;
    cr_assert(!stat(inner, &info) && (info.st_mode & 0777) == 0700);
    cr_assert(!stat(sandbox_format(box, "%s/a", box->home), &info) && !(info.st_mode & 077));
}

Test(file, a_file_in_the_way_of_a_folder_is_named)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct error err;
    cr_assert_not(file_make_folder(sandbox_write(box, "taken", ""), &err));
    expect_contains(err.text, "/taken: ");
}

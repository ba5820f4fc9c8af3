/* What a start loads. One stray call is enough to bring a whole library back. */
#include "tests/support/sandbox.h"

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
Test(lean, the_program_itself_needs_neither_libm_nor_what_is_loaded_on_use)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LD_TRACE_LOADED_OBJECTS", "1");
    const char *loaded = levi_ok(box, "--version");
    expect_contains(loaded, "libc.so");
    expect_lacks(loaded, "libcurl");
    expect_lacks(loaded, "liboath");
    /* A shared SQLite needs libm itself, and so does ThreadSanitizer. */
    if (!strstr(loaded, "libsqlite3") && !strstr(loaded, "libtsan"))
        expect_lacks(loaded, "libm.so");
}
#endif

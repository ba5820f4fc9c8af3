#include "core/net/libcurl.h"

#include <dlfcn.h>

#include "core/loop/worker.h"
#include "core/net/http.h"

#ifdef __APPLE__
#define LIBRARY "libcurl.4.dylib"
#else
#define LIBRARY "libcurl.so.4"
#endif

struct libcurl curl;

static void (*when_done)(const struct error *failure);
static struct error failure;
static int (*start_openssl)(uint64_t options, const void *settings);

static bool bind_function(void *handle, const char *name, void *slot)
{
    void *function = dlsym(handle, name);
    memcpy(slot, &function, sizeof function);
    return function;
}

static void load(void *context)
{
    void *handle = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
#define BIND(name) &&bind_function(handle, "curl_" #name, &curl.name)
    if (!(handle LIBCURL_FUNCTIONS(BIND)))
        error_set(&failure, "cannot load libcurl: %s", dlerror());
}

/* Initialising is left to the loop, since an exit would clean OpenSSL up under a worker's feet. */
static void loaded(void *context)
{
    unsetenv(HTTP_LOADING_VARIABLE);
    if (!*failure.text && curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        error_set(&failure, "cannot start libcurl");
    when_done(*failure.text ? &failure : NULL);
}

static void load_openssl(void *context)
{
    void *handle = dlopen("libssl.so.3", RTLD_LAZY | RTLD_LOCAL);
    if (handle)
        bind_function(handle, "OPENSSL_init_ssl", &start_openssl);
}

/* libcurl would start OpenSSL anyway. Doing so while the rest loads saves a tenth of `levi ask`. */
static void openssl_loaded(void *context)
{
    worker_run(load, loaded, NULL);
    if (start_openssl)
        start_openssl(0, NULL);
}

void libcurl_load(void (*done)(const struct error *failure))
{
    when_done = done;
    setenv(HTTP_LOADING_VARIABLE, "1", true);
    worker_run(load_openssl, openssl_loaded, NULL);
}

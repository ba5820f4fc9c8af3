/* What every test needs: Criterion, patience, and failures that name the test's own line. */
#pragma once

#include <criterion/criterion.h>

#include "core/base/json.h"
#include "core/base/text.h"

/* Calls a helper so that its failure is reported at the caller's line. */
#define HERE(call) (check_line(__FILE__, __LINE__), call)
void check_line(const char *file, int line);

/* Strings as an array that ends in NULL. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Fails and ends the test. Only from the test's own thread. */
_Noreturn void check_fail(const char *format, ...) PRINTF(1, 2);
/* Fails, with the system's reason, when a call that the test relies on did not work. */
void check_system(bool worked, const char *what);

/* Nothing is timed: this only bounds how long a failing test takes. */
enum { PATIENCE_MS = 20 * 1000 };

/* Naps, and is false once patience has run out. `*since` starts at 0. */
bool check_patient(int64_t *since);

/* `text` may be NULL, which fails. */
void expect_same(const char *text, const char *wanted);
void expect_contains(const char *text, const char *part);
void expect_lacks(const char *text, const char *part);
/* Deep equality with the JSON text `wanted`. */
void expect_json(const cJSON *json, const char *wanted);

#define expect_same(...) HERE(expect_same(__VA_ARGS__))
#define expect_contains(...) HERE(expect_contains(__VA_ARGS__))
#define expect_lacks(...) HERE(expect_lacks(__VA_ARGS__))
#define expect_json(...) HERE(expect_json(__VA_ARGS__))

#include <sys/wait.h>
#include <unistd.h>

#include "core/loop/child.h"
#include "tests/support/check.h"

static _Noreturn void start_one_and_exit(void)
{
    char program[] = "sleep", seconds[] = "600";
    struct child_request request = {(char *[]){program, seconds, NULL}, (char *[]){NULL}};
    const struct child *child = child_start(&request, NULL, NULL);
    (void)child;
    exit(0);
}

Test(child, does_not_outlive_our_exit)
{
    int ends[2];
    check_system(pipe(ends) == 0, "pipe");
    pid_t parent = fork();
    if (!parent)
        start_one_and_exit();
    close(ends[1]);
    cr_assert_eq(waitpid(parent, NULL, 0), parent);

    char byte;
    cr_assert_eq(read(ends[0], &byte, 1), 0, "the pipe closes once all who hold it are gone");
}

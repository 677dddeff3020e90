/* crowd COUNT: leaves COUNT sleeping processes behind. */

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char *argv[]) {
    if (argc != 2)
        errx(2, "usage: crowd COUNT");
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        pid_t pid = fork();

        if (pid < 0)
            err(1, "cannot fork");
        if (pid == 0)
            return pause();
    }
    return 0;
}

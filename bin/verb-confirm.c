/* The second ExecStartPost=: fails the start if the readiness step saw the daemon die. */

#include "verbs.h"
#include "waiter.h"

int verb_confirm(const Arguments *arguments) {
    static Memory memory;

    waiter_exit_on_signal(0);
    memory_load(arguments->unit, &memory);
    return memory_is_of_this_start(&memory) && memory.phase == PHASE_DIED ? EXIT_NOT_READY : 0;
}

/* Prints the journal catalog, or the reference page, from the definition of the causes. */

#include <stdio.h>

#include "base/text.h"
#include "policy/cause.h"

static const char *const effects[] = {
    [CLASS_HOLDS] = "Holds the start.",
    [CLASS_CONTROLLER] = "Holds the start of a configless node; a warning on a node with its own slurm.conf.",
    [CLASS_AWAITED] = "Holds nothing, but the node does not count as registered.",
    [CLASS_BLOCKS] = "Holds nothing, but check fails.",
    [CLASS_WARNS] = "A warning.",
};

static void entry_print(Cause cause) {
    const CauseInfo *info = cause_info(cause);

    printf("-- %s\nSubject: %s\nDefined-By: slurmd-wait-ready\nDocumentation: man:slurmd-wait-ready(8)\n\n"
           "%s\n\nBy default: %s\n\nWhat to do: @WAIT_READY_REMEDY@\n\nFor all findings, run: "
           "slurmd-wait-ready check\n\n",
           cause_message_id(cause), info->name, info->meaning, effects[info->class]);
}

static void section_print(Cause cause) {
    const CauseInfo *info = cause_info(cause);

    printf("\n## %s\n\n%s\n\n- By default: %s\n- Remedy: %s\n- `MESSAGE_ID=%s`\n", info->name, info->meaning,
           effects[info->class], info->remedy, cause_message_id(cause));
}

int main(int argc, char *argv[]) {
    bool page = argc > 1 && streq(argv[1], "--markdown");

    if (page)
        puts("<!-- Made from lib/policy/causes.def by: describe-causes --markdown -->\n# Causes\n\n"
             "A cause names what is wrong. The names are stable. `Hold=`, `Warn=` and `Ignore=` change the "
             "defaults.\n"
             "Where it can, a finding gives a remedy with this host's own paths in place of the general one "
             "here.");
    for (Cause cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        (page ? section_print : entry_print)(cause);
    return 0;
}

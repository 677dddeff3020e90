/* Why a path that a check needs cannot be used. */

#include "../pending-mount.h"
#include "checks.h"

/* `finding.message` names the path, as the subject of a sentence that is finished here. */
void path_failure(Node *node, const char *path, int error, Finding finding) {
    const char *mount = error == -ENOENT ? pending_mount(&node->unit_path, path) : NULL;

    if (mount) {
        finding.cause = CAUSE_MOUNT_MISSING;
        finding.message = arena_printf("%s is on %s, which is not mounted", finding.message, mount);
        finding.remedy = arena_printf("Run: mount %s", text_shell_quote(mount));
    } else if (file_error_is_outage(error)) {
        finding.cause = CAUSE_MOUNT_MISSING;
        finding.message = arena_printf("%s cannot be reached: %s", finding.message, file_strerror(error));
        finding.remedy = "See to the server of that file system, or mount it again.";
    } else if (error == -ENOENT) {
        finding.message = arena_printf("%s does not exist", finding.message);
    } else {
        finding.message = arena_printf("%s cannot be used: %s", finding.message, file_strerror(error));
    }
    node_found(node, &finding);
}

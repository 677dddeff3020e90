#include "checks.h"

void check_settings(Node *node) {
    LIST_FOREACH(error, node->order->settings.errors)
        FOUND(node, SETTINGS_INVALID, *error);
}

#include "checks.h"

void check_gates(Node *node) {
    static const struct {
        const char *name;
        void (*run)(Node *node, const char *value);
    } kinds[] = {
        [GATE_MOUNT] = {"mount", gate_mount}, [GATE_INTERFACE] = {"interface", gate_interface},
        [GATE_PATH] = {"path", gate_path},    [GATE_COMMAND] = {"command", gate_command},
        [GATE_URL] = {"url", gate_url},
    };

    /* In the order of the settings, so that a command may rely on the gates above it. */
    LIST_FOREACH(gate, node->order->settings.gates) {
        if (node_is_settled(node))
            return;
        node->check = kinds[gate->kind].name;
        kinds[gate->kind].run(node, gate->value);
    }
}

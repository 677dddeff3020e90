#include <json.h>
#include <stdio.h>

#include "base/text.h"
#include "print.h"

static void text_add(json_object *object, const char *name, const char *text) {
    json_object_object_add(object, name, is_empty(text) ? NULL : json_object_new_string(text));
}

static void finding_add(json_object *object, const Result *result) {
    text_add(object, "cause", result ? cause_info(result->cause)->name : NULL);
    text_add(object, "message", result ? result->message : NULL);
    text_add(object, "remedy", result ? result->remedy : NULL);
}

void print_json(const Report *report, const char *unit) {
    json_object *root = json_object_new_object(), *checks = json_object_new_array();

    text_add(root, "node", report->node);
    text_add(root, "unit", unit);
    json_object_object_add(root, "time", json_object_new_int64(time(NULL)));
    json_object_object_add(root, "ready", json_object_new_boolean(!report_first(report, STATE_FAIL)));
    finding_add(root, report_root_cause(report));

    for (const Result *result = NULL; (result = report_next(report, result));) {
        json_object *check = json_object_new_object();

        text_add(check, "check", result->check);
        text_add(check, "state", state_name(result->state));
        finding_add(check, result);
        json_object_array_add(checks, check);
    }
    json_object_object_add(root, "checks", checks);
    puts(json_object_to_json_string_ext(root, JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE));
    json_object_put(root);
}

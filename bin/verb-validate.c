#include "policy/settings.h"
#include "verbs.h"

int verb_validate(const Arguments *arguments) {
    Settings settings = *arguments->operands ? settings_default() : settings_load("");

    /* Who owns a file that is not installed yet does not matter. */
    for (char **path = arguments->operands; *path; path++) {
        Buffer text;
        int r = file_read(*path, SYNTAX_FILE_MAX, &text);

        if (r == 0)
            settings_parse(&settings, text.data, text.size, *path, true);
        else
            settings_refuse(&settings, *path, r);
    }
    return settings_complain(settings.errors) ? EXIT_USAGE : 0;
}

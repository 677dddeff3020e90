#include "slurm/hostlist.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/text.h"

#define SEPARATORS ", \t\n"
#define GROUPS_MAX 6
#define RANGE_MAX 65536
#define NAMES_MAX ((int64_t)1 << 40)
#define DIGITS_MAX 18

/* One entry of a list: literal text around groups in brackets. */
typedef struct Pattern {
    const char *start, *end;
    size_t count;
    struct Group {
        const char *open, *close;
        int64_t size;
        int64_t weight; /* how far apart two of its neighbours are in the expanded list */
    } groups[GROUPS_MAX];
    int64_t size;
} Pattern;

typedef struct Range {
    int64_t low, high;
    int width;
} Range;

static bool number_read(const char **at, int64_t *number) {
    size_t size = strspn(*at, DIGITS);

    *number = strtoll(*at, NULL, 10);
    *at += size;
    return size > 0 && size <= DIGITS_MAX;
}

/* `*at` is on the "[" or "," before the range, and moves to the "," or "]" after it. */
static bool range_read(const char **at, Range *range) {
    const char *start = ++*at;

    if (!number_read(at, &range->low))
        return false;
    range->width = (int)(*at - start);
    range->high = range->low;
    if (**at == '-' && (++*at, !number_read(at, &range->high)))
        return false;
    return (**at == ',' || **at == ']') && range->high >= range->low && range->high - range->low < RANGE_MAX;
}

/* Returns 1 and moves `*list` past the entry, 0 at the end, or -EINVAL. */
static int pattern_read(const char **list, Pattern *pattern) {
    const char *at = *list + strspn(*list, SEPARATORS);

    pattern->start = at;
    pattern->count = 0;
    while (*(at += strcspn(at, SEPARATORS "[")) == '[') {
        if (pattern->count == GROUPS_MAX)
            return -EINVAL;

        struct Group *group = &pattern->groups[pattern->count++];
        *group = (struct Group){.open = at};
        for (Range range; *at != ']'; group->size += range.high - range.low + 1)
            if (!range_read(&at, &range))
                return -EINVAL;
        group->close = at++;
    }
    pattern->end = *list = at;

    /* Slurm counts through the last group fastest, and then through the others from the left. */
    pattern->size = 1;
    for (size_t i = 0; i < pattern->count; i++) {
        struct Group *group = &pattern->groups[(i + pattern->count - 1) % pattern->count];

        group->weight = pattern->size;
        if (__builtin_mul_overflow(pattern->size, group->size, &pattern->size) || pattern->size > NAMES_MAX)
            return -EINVAL;
    }
    return pattern->end > pattern->start;
}

/* The position in the group of the number that is written as the first `size` digits of `name`, or -1. */
static int64_t group_find(const struct Group *group, const char *name, int size) {
    int64_t number = 0, position = 0;
    Range range;

    for (int i = 0; i < size; i++)
        number = number * 10 + (name[i] - '0');
    for (const char *at = group->open; at < group->close && range_read(&at, &range);) {
        if (number >= range.low && number <= range.high &&
            (size == range.width || (size > range.width && *name != '0')))
            return position + number - range.low;
        position += range.high - range.low + 1;
    }
    return -1;
}

/* Matches `name` against the pattern from the text before group `index` on. Returns a position, or -1. */
// NOLINTNEXTLINE(misc-no-recursion): at most GROUPS_MAX deep
static int64_t pattern_find(const Pattern *pattern, size_t index, const char *name) {
    const char *text = index == 0 ? pattern->start : pattern->groups[index - 1].close + 1;
    size_t size = (index == pattern->count ? pattern->end : pattern->groups[index].open) - text;
    int64_t first = -1;

    if (strncmp(name, text, size) != 0)
        return -1;
    name += size;
    if (index == pattern->count)
        return *name ? -1 : 0;

    for (int digits = (int)MIN(strspn(name, DIGITS), DIGITS_MAX); digits > 0; digits--) {
        int64_t own = group_find(&pattern->groups[index], name, digits);
        int64_t rest = own < 0 ? -1 : pattern_find(pattern, index + 1, name + digits);
        int64_t position = own * pattern->groups[index].weight + rest;

        if (rest >= 0 && (first < 0 || position < first))
            first = position;
    }
    return first;
}

static const char *pattern_nth(const Pattern *pattern, int64_t position) {
    const char *name = "", *text = pattern->start;

    for (const struct Group *group = pattern->groups; group < pattern->groups + pattern->count; group++) {
        int64_t offset = position / group->weight % group->size;
        Range range = {0};

        for (const char *at = group->open; range_read(&at, &range) && offset > range.high - range.low;)
            offset -= range.high - range.low + 1;
        name = arena_printf("%s%.*s%0*" PRId64, name, (int)(group->open - text), text, range.width,
                            range.low + offset);
        text = group->close + 1;
    }
    return arena_printf("%s%.*s", name, (int)(pattern->end - text), text);
}

int64_t hostlist_count(const char *list) {
    int64_t count = 0;
    Pattern pattern;
    int r;

    while ((r = pattern_read(&list, &pattern)) > 0 && count <= NAMES_MAX)
        count += pattern.size;
    return r == 0 ? count : -EINVAL;
}

int64_t hostlist_find(const char *list, const char *name) {
    Pattern pattern;
    int r;

    for (int64_t passed = 0; (r = pattern_read(&list, &pattern)) > 0 && passed <= NAMES_MAX;
         passed += pattern.size) {
        int64_t position = pattern_find(&pattern, 0, name);

        if (position >= 0)
            return passed + position;
    }
    return r == 0 ? -ENOENT : -EINVAL;
}

const char *hostlist_nth(const char *list, int64_t position) {
    for (Pattern pattern; position >= 0 && pattern_read(&list, &pattern) > 0; position -= pattern.size)
        if (position < pattern.size)
            return pattern_nth(&pattern, position);
    return NULL;
}

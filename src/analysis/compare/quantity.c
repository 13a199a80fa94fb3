#include "analysis/compare/quantity.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    jlt_unit unit;
    long double scale;
} units[] = {
    {"", JLT_UNIT_COUNT, 1},         {"%", JLT_UNIT_SHARE, (double)JLT_WHOLE_SHARE / 100},
    {"ns", JLT_UNIT_TIME, 1},        {"us", JLT_UNIT_TIME, 1e3},
    {"\u00b5s", JLT_UNIT_TIME, 1e3}, {"\u03bcs", JLT_UNIT_TIME, 1e3},
    {"ms", JLT_UNIT_TIME, 1e6},      {"s", JLT_UNIT_TIME, 1e9},
    {"min", JLT_UNIT_TIME, 60e9},
};

const char *jlt_quantity_parse(const char *text, jlt_quantity *quantity) {
    if (!isdigit((unsigned char)text[*text == '.']) || strpbrk(text, "xX"))
        return "it is not a number of 0 or more";
    char *end;
    long double number = strtold(text, &end);
    const char *unit = end + strspn(end, " \t");
    if (*unit && strchr(",._'0123456789", *unit))
        return "write numbers with a decimal point, and no separator of thousands";
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (strcasecmp(unit, units[i].name) != 0)
            continue;
        /* 1.000 could be one or a thousand. */
        if (units[i].unit == JLT_UNIT_COUNT && text + strspn(text, "0123456789") != end)
            return "a count is plain digits, and a time or share needs its unit";
        long double amount = roundl(number * units[i].scale);
        if (amount >= 0x1p63L)
            return "it is too large";
        *quantity = (jlt_quantity){units[i].unit, (uint64_t)amount};
        return NULL;
    }
    return "the units are ns, us, ms, s, min and %";
}

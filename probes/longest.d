#!/usr/sbin/dtrace -Cs
/*
 * The longest compile of each method instance, as CSV.
 *
 *     sudo /usr/sbin/dtrace -Cs longest.d -p PID -o longest.csv
 *     sudo /usr/sbin/dtrace -Cs longest.d -c 'COMMAND' -o longest.csv
 */
#pragma D option quiet
#pragma D option strsize=1024
#pragma D option aggsize=64m

julia$target:::compile-end
{
    self->rest = copyinstr(arg0);
    /* A spreadsheet would run a cell that starts with one of these as a formula. */
    self->cell = self->rest != "" && index("=+-@", substr(self->rest, 0, 1)) >= 0 ? "'" : "";
}

/* Moves the text up to the next quote into the cell, and doubles the quote. D has no loops. */
#define QUOTE                                                                                      \
    julia$target:::compile-end                                                                     \
    /index(self->rest, "\"") >= 0/                                                                 \
    {                                                                                              \
        this->next = index(self->rest, "\"") + 1;                                                  \
        self->cell = strjoin(self->cell, strjoin(substr(self->rest, 0, this->next), "\""));        \
        self->rest = substr(self->rest, this->next);                                               \
    }

QUOTE QUOTE QUOTE QUOTE QUOTE QUOTE QUOTE QUOTE
QUOTE QUOTE QUOTE QUOTE QUOTE QUOTE QUOTE QUOTE

/* A name with yet more quotes ends before the next one. Its id still keeps it apart. */
julia$target:::compile-end
{
    this->quote = index(self->rest, "\"");
    this->cell = strjoin(self->cell,
        this->quote < 0 ? self->rest : substr(self->rest, 0, this->quote));
    @count[this->cell, (unsigned int)arg1] = count();
    @max_ns[this->cell, (unsigned int)arg1] = max(arg2);
    self->cell = 0;
    self->rest = 0;
}

END
{
    printf("instance,id,count,max_ns\r\n");
    printa("\"%s\",%u,%@d,%@d\r\n", @count, @max_ns);
}

#!/usr/sbin/dtrace -s
/*
 * Each compile that takes at least $1 milliseconds (default 10), as it ends.
 *
 *     sudo /usr/sbin/dtrace -s slow.d -p PID 50
 *     sudo /usr/sbin/dtrace -s slow.d -c 'COMMAND' 50
 */
#pragma D option quiet
#pragma D option strsize=1024
#pragma D option defaultargs
#pragma D option switchrate=10hz

BEGIN
{
    threshold_ms = $$1 == "" ? 10 : $1;
    printf("%12s %8s %8s  %s\n", "MS", "THREAD", "ID", "INSTANCE");
}

julia$target:::compile-end
/arg2 / 1000000 >= threshold_ms/
{
    printf("%8d.%03d %8d %8u  %s\n", arg2 / 1000000, arg2 / 1000 % 1000, tid, (unsigned int)arg1,
        copyinstr(arg0));
}

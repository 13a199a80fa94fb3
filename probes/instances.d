#!/usr/sbin/dtrace -s
/*
 * A histogram of compile times for each method instance, in microseconds.
 *
 *     sudo /usr/sbin/dtrace -s instances.d -p PID
 *     sudo /usr/sbin/dtrace -s instances.d -c 'COMMAND'
 */
#pragma D option quiet
#pragma D option strsize=1024
#pragma D option aggsize=64m

/* The id is part of the key because copyinstr() cuts long names. */
julia$target:::compile-end
{
    @compile_us[copyinstr(arg0), (unsigned int)arg1] = quantize(arg2 / 1000);
}

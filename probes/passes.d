#!/usr/sbin/dtrace -s
/*
 * A histogram of run times for each LLVM pass and analysis, in microseconds.
 *
 *     sudo /usr/sbin/dtrace -s passes.d -p PID
 *     sudo /usr/sbin/dtrace -s passes.d -c 'COMMAND'
 */
#pragma D option quiet
#pragma D option strsize=1024

julia$target:::pass-end
{
    @pass_us[copyinstr(arg0)] = quantize(arg3 / 1000);
}

#!/usr/sbin/dtrace -s
/*
 * A histogram of run times for each LLVM pass and analysis, in microseconds.
 *
 *     dtrace -s passes.d -p PID
 */
#pragma D option quiet
#pragma D option zdefs
#pragma D option strsize=1024

julia*:::pass-end
/pid == $target/
{
    @pass_us[copyinstr(arg0)] = quantize(arg3 / 1000);
}

/* Functions that start in each way that a patch must move or refuse. entries.c has their contracts. */
#define FUNCTION(name) .globl name; .type name, @function; .balign 16; name
#define END(name) .size name, . - name

        .text
FUNCTION(moves_0):
        push %rbp
        mov %rsp, %rbp
        push %rbx
        lea 1(%rdi), %rax
        pop %rbx
        pop %rbp
        ret
END(moves_0)

FUNCTION(moves_1):
        endbr64
        mov %rdi, %rax
        inc %rax
        ret
END(moves_1)

FUNCTION(moves_2):
        sub $0x1000, %rsp
        lea 1(%rdi), %rax
        add $0x1000, %rsp
        ret
END(moves_2)

FUNCTION(stays_0): /* another tool's jump */
        jmp.d32 1f
1:      lea 1(%rdi), %rax
        ret
END(stays_0)

FUNCTION(stays_1):
        mov one(%rip), %rax
        add %rdi, %rax
        ret
END(stays_1)

FUNCTION(stays_2): /* no size */
        mov $1, %eax
        add %rdi, %rax
        ret

FUNCTION(stays_3): /* a loop back among the instructions that would move */
        mov %rdi, %rax
1:      sub $-1, %rax
        cmp %rdi, %rax
        je 1b
        ret
END(stays_3)

FUNCTION(has_breakpoint):
        int3
        mov $1, %eax
        ret
END(has_breakpoint)

FUNCTION(reads_0): /* after a load from the GOT */
        mov environ@GOTPCREL(%rip), %rcx
        mov wanted(%rip), %rax
        ret
END(reads_0)

FUNCTION(reads_1):
        movq $0, wanted(%rip)
        ret
END(reads_1)

        .data
        .balign 8
        .globl variable
one:    .quad 1
variable:
wanted: .quad 0

        .section .note.GNU-stack, "", @progbits

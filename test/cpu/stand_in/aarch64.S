/* Functions that start in each way that a patch must move or refuse. entries.c has their contracts. */
#define FUNCTION(name) .globl name; .type name, %function; .balign 16; name
#define END(name) .size name, . - name

        .text
FUNCTION(moves_0):
        stp x29, x30, [sp, #-16]!
        add x0, x0, #1
        ldp x29, x30, [sp], #16
        ret
END(moves_0)

FUNCTION(moves_1):
        hint 34 /* bti c */
        add x0, x0, #1
        ret
END(moves_1)

FUNCTION(moves_2):
        hint 25 /* paciasp */
        add x0, x0, #1
        hint 29 /* autiasp */
        ret
END(moves_2)

FUNCTION(moves_3):
        adrp x17, one
        ldr x1, [x17, #:lo12:one]
        add x0, x0, x1
        ret
END(moves_3)

1:      .quad 1
FUNCTION(moves_4):
        adr x1, 1b
        ldr x1, [x1]
        add x0, x0, x1
        ret
END(moves_4)

FUNCTION(moves_5):
        cbz x0, 1f
        add x0, x0, #1
        ret
1:      mov x0, #1
        ret
END(moves_5)

1:      add x0, x0, #1
        ret
FUNCTION(moves_6):
        tbnz x0, #0, 1b
        orr x0, x0, #1
        ret
END(moves_6)

FUNCTION(moves_7):
        mrs x1, tpidr_el0
        add x0, x0, #1
        ret
END(moves_7)

FUNCTION(stays_0): /* another tool's jump */
        b 1f
1:      add x0, x0, #1
        ret
END(stays_0)

FUNCTION(stays_1):
        ldr x1, 1f
        add x0, x0, x1
        ret
1:      .quad 1
END(stays_1)

FUNCTION(stays_2): /* no size */
        add x0, x0, #1
        ret

FUNCTION(has_breakpoint):
        brk #0
        ret
END(has_breakpoint)

FUNCTION(reads_0): /* after a load from the GOT */
        adrp x1, :got:environ
        ldr x1, [x1, #:got_lo12:environ]
        adrp x19, wanted
        cbz w0, 1f
1:      ldr x0, [x19, #:lo12:wanted]
        ret
END(reads_0)

FUNCTION(reads_1): /* from a section anchor, after a register has lost its page */
        adrp x2, one
        mov x2, x0
        ldr x3, [x2, #:lo12:one]
        adrp x0, one
        add x1, x0, #:lo12:one
        str xzr, [x1, #8]
        ret
END(reads_1)

FUNCTION(reads_2): /* an atomic, after a call has changed the registers */
        adrp x2, one
        blr x3
        ldr x3, [x2, #:lo12:one]
        adrp x0, wanted
        add x0, x0, #:lo12:wanted
        ldar x0, [x0]
        ret
END(reads_2)

        .data
        .balign 8
        .globl variable
one:    .quad 1
variable:
wanted: .quad 0

        .section .note.GNU-stack, "", %progbits

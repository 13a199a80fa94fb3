/*
 * Lowered code: a graph of basic blocks in which every operation is a call. Each instance has its
 * own, which inference annotates in place.
 *
 * An instruction is also its value, and comes before its uses in the order of the blocks.
 * Variables live in slots, which are handed out like a stack as scopes open and close.
 */
#ifndef JLT_CODEGEN_CODE_H
#define JLT_CODEGEN_CODE_H

#include "codegen/compiler.h"

typedef enum jlt_op {
    JLT_OP_CONSTANT,   /* value */
    JLT_OP_ARGUMENT,   /* index */
    JLT_OP_LOAD,       /* the slot `index`, which holds the variable `name` */
    JLT_OP_STORE,      /* args[0] to the slot `index` */
    JLT_OP_CLEAR,      /* unsets the slots from `index` up */
    JLT_OP_GET_GLOBAL, /* global */
    JLT_OP_SET_GLOBAL, /* args[0] to global */
    JLT_OP_CALL,       /* args[0] with the rest */
    JLT_OP_NARROW,     /* args[0], which is known to be of the type `test` if `index`, or not */
    JLT_OP_JUMP,       /* to next[0] */
    JLT_OP_BRANCH,     /* on args[0], to next[0] if true, else next[1] */
    JLT_OP_RETURN,     /* args[0] */
} jlt_op;

typedef struct jlt_instr {
    jlt_op op;
    const jlt_place *place;
    size_t id, index;
    bool unexecuted; /* of a call: only its type is wanted */
    JLT_LIST(struct jlt_instr *) args;
    union {
        jlt_value value;
        const char *name;
        jlt_global *global;
        const jlt_type *test;
        struct jlt_basic_block *next[2];
    };

    const jlt_type *type;      /* Union{} if it never completes */
    jlt_instance_list targets; /* one for each combination of argument types; none if unknown */
} jlt_instr;

/* What is known of a slot at one point. */
typedef struct jlt_slot_state {
    const jlt_type *type;
    bool maybe_unset;
} jlt_slot_state;

typedef struct jlt_basic_block {
    size_t id;
    JLT_LIST(jlt_instr *) instrs;
    jlt_slot_state *entry; /* NULL if the block cannot be reached */
} jlt_basic_block;

typedef struct jlt_code {
    JLT_LIST(jlt_basic_block *) blocks;
    size_t instr_count, slot_count;
    bool has_loop;
    bool *slot_checked; /* for each slot: may it be read while unset? */
} jlt_code;

/* Lowers `method` for arguments of the types in `signature`; with NULL, only to find its errors. */
jlt_code *jlt_code_lower(jlt_compiler *c, const jlt_method *method, const jlt_type *signature,
                         jlt_subject subject);

/* The type that an annotation in the method's signature names. */
const jlt_type *jlt_code_lower_type(jlt_compiler *c, const jlt_method *method, const jlt_node *node,
                                    bool keep_alias);

/* Adds the variable for T or T <: Bound to the method's. */
void jlt_code_add_variable(jlt_compiler *c, jlt_method *method, const jlt_node *node);

/* The result of a call of a pure builtin whose arguments are known. It has no type otherwise. */
jlt_value jlt_code_fold(jlt_compiler *c, const jlt_instr *call);

/* Is it a conversion of a value to a type that it is known to have? */
bool jlt_code_converts_nothing(const jlt_compiler *c, const jlt_instr *call);

/* Applies a STORE or a CLEAR to what is known of the slots, and ignores other instructions. */
void jlt_code_track_slots(const jlt_compiler *c, const jlt_code *code, const jlt_instr *instr,
                          jlt_slot_state *slots);

#endif

/*
 * What the hooks need to know of the CPU: its relocations, its instructions and its calling
 * convention. This folder has one file for each CPU, and Make.inc chooses among them.
 */
#ifndef JLT_HOOKS_CPU_H
#define JLT_HOOKS_CPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NULL, or why there are no hooks on this CPU. Then all below fails, or must not be called. */
extern const char *const cpu_lacks_hooks;

/* Do the project's tests run a real Julia on it? If not, every version gets the self-test. */
extern const bool cpu_has_run_julia;

/* Does a relocation of this type fill a GOT entry with the address of its symbol? */
bool cpu_fills_got(uint32_t relocation_type);

/* ---- Instructions -------------------------------------------------------------------------- */

/*
 * A patch of a function's entry. Its first instructions move to a slot, and a jump takes their
 * place:
 *
 *     function:  jump slot         slot:  jump hook
 *     rest:      ...               real:  the instructions that moved
 *                                         jump rest
 */
enum { CPU_SLOT_BYTES = 64 };
typedef struct cpu_patch {
    uint8_t slot[CPU_SLOT_BYTES], jump[8];
    size_t real_offset, jump_size;
} cpu_patch;

/* A slot must be nearer than this to its function. */
extern const uintptr_t cpu_jump_reach;

/* Changes nothing but `patch`. False if the first instructions cannot move. */
bool cpu_plan_patch(const void *function, size_t size, const void *slot, const void *hook,
                    cpu_patch *patch);

/* The first address that `is_wanted`, of those that a function loads or stores directly. */
void *cpu_first_access(const void *function, size_t size, bool (*is_wanted)(const void *address));

/* ---- Calls --------------------------------------------------------------------------------- */

/*
 * A C++ function that returns an object is given that object's address: as a first argument on
 * x86-64, and in a register of its own on AArch64. C has no type for it that is sure not to copy
 * the object. Such a function is therefore called only through this, with up to three arguments.
 */
typedef struct cpu_returns_object cpu_returns_object;
void *cpu_call(cpu_returns_object *function, void *result, void *first, void *second, void *third);

/*
 * What to install in place of such a function, so that `hook` gets its calls. The hook returns what
 * cpu_call did. NULL after CPU_MOST_OBJECT_HOOKS different hooks.
 */
enum { CPU_MOST_OBJECT_HOOKS = 4 };
typedef void *cpu_object_hook(void *result, void *first, void *second, void *third);
cpu_returns_object *cpu_entry_for(cpu_object_hook *hook);

/*
 * An address in the current function's frame, 16 bytes below its caller's. Frame addresses tell
 * which of two frames is the inner one, but on AArch64 they may lie anywhere within a frame. So use
 * this to reach into the caller's. clang's __builtin_dwarf_cfa is wrong where it has the other.
 */
#if __has_builtin(__builtin_sponentry)
#define CPU_TOP_OF_FRAME() ((const char *)__builtin_sponentry() - 16)
#else
#define CPU_TOP_OF_FRAME() ((const char *)__builtin_dwarf_cfa() - 16)
#endif

#endif

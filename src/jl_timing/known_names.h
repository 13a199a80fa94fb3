/*
 * Names that one part records and another looks for. They are keys, not labels: profiles store
 * them, so a change needs a new format version.
 */
#ifndef JLT_KNOWN_NAMES_H
#define JLT_KNOWN_NAMES_H

#define JLT_FACT_COMMAND "command"
#define JLT_FACT_NOTE "note"
#define JLT_FACT_JULIA "julia"   /* its release, if the host is stock Julia */
#define JLT_FACT_WINDOW "window" /* the profile is only a stretch of its process: "yes" */
/* Each of these two means that some work went untimed. */
#define JLT_FACT_SWITCHED_OFF "switched off"
#define JLT_FACT_NOT_COVERED "not covered"

/* Of a build's process that is hooked: "clang", "rustc" or "lld", and its source, crate or output.
 */
#define JLT_FACT_COMPILER "compiler"
#define JLT_FACT_UNIT "unit"
#define JLT_FACT_DIRECTORY "directory"     /* its working directory */
#define JLT_FACT_PRECOMPILES "precompiles" /* the package that this Julia is a worker for */

/* Attributes of subjects. */
#define JLT_ATTRIBUTE_PACKAGE "package"               /* the one that holds its definition */
#define JLT_ATTRIBUTE_ENTRY_POINT "entry point"       /* "yes": a call found no code for it */
#define JLT_ATTRIBUTE_REACHED_FROM "reached from"     /* the user's own line, up the stack */
#define JLT_ATTRIBUTE_INVALIDATED_BY "invalidated by" /* as in the detail of a recompile */
/* An instance that Julia compiled to run it has one of these two. */
#define JLT_ATTRIBUTE_SIGNATURE "signature"       /* its tuple of types, as Julia code */
#define JLT_ATTRIBUTE_NO_SIGNATURE "no signature" /* why it cannot be named in code */

/* Subjects. */
#define JLT_PACKAGE_IMAGE "[package image]"
#define JLT_START_UP "[start-up]"
#define JLT_CALL_IN "in " /* starts the title of a call that an instance made */
#define JLT_CALL_GENERATOR "by the generator of " /* and of one that a generator made */
#define JLT_EARLIER_DEFINITION "a change while the system image was built"
#define JLT_UNATTACHED_DEFINITION "a change before JLTiming was attached"
#define JLT_UNKNOWN_DEFINITION "an unknown change" /* all three are titles */

#define JLT_COUNTER_JULIA_COMPILE_NS "Julia's compile total (ns)"
#define JLT_COUNTER_IR_FILES "IR files saved"

#define JLT_SUBSYSTEM_STARTUP "STARTUP"
#define JLT_SUBSYSTEM_LOADING "LOADING"
#define JLT_SUBSYSTEM_PARSING "PARSING"
#define JLT_SUBSYSTEM_LOWERING "LOWERING"
#define JLT_SUBSYSTEM_METHODS "METHODS"
#define JLT_SUBSYSTEM_PACKAGE_IMAGE "PACKAGE_IMAGE"
#define JLT_SUBSYSTEM_WAITING "WAITING" /* no work: it is in no ranking and no share */
#define JLT_SUBSYSTEM_GC "GC"
#define JLT_SUBSYSTEM_UNATTRIBUTED "UNATTRIBUTED"
#define JLT_SUBSYSTEM_OVERHEAD "OVERHEAD"

#define JLT_ZONE_IMAGE "image" /* these three are of LOADING */
#define JLT_ZONE_VERIFY "verify"
#define JLT_ZONE_INIT "__init__"
#define JLT_ZONE_MACRO "macro "        /* of LOWERING, followed by the macro's name */
#define JLT_ZONE_GENERATOR "generator" /* of INFERENCE */
#define JLT_ZONE_EXIT "exit"           /* of STARTUP */
#define JLT_ZONE_IDLE "idle"           /* of WAITING: for tasks or processes, and not for a lock */
#define JLT_ZONE_GC_IN_COMPILE "during compile"
#define JLT_ZONE_RECOMPILE "recompile" /* of COMPILE: around all the work that one costs */
#define JLT_ZONE_PIPELINE "pipeline"   /* what a pass manager does between its passes */

#endif

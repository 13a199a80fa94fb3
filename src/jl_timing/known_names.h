/*
 * Names that one part records and another looks for. They are keys, not labels: profiles store
 * them, so a change needs a new format version.
 */
#ifndef JLT_KNOWN_NAMES_H
#define JLT_KNOWN_NAMES_H

#define JLT_FACT_COMMAND "command"
#define JLT_FACT_NOTE "note"
#define JLT_FACT_JULIA "julia" /* its release, if the host is stock Julia */
/* Each of these two means that some work went untimed. */
#define JLT_FACT_SWITCHED_OFF "switched off"
#define JLT_FACT_NOT_COVERED "not covered"

#define JLT_COUNTER_JULIA_COMPILE_NS "Julia's compile total (ns)"
#define JLT_COUNTER_IR_FILES "IR files saved"

#define JLT_SUBSYSTEM_GC "GC"
#define JLT_SUBSYSTEM_UNATTRIBUTED "UNATTRIBUTED"
#define JLT_SUBSYSTEM_OVERHEAD "OVERHEAD"

#define JLT_ZONE_GC_IN_COMPILE "during compile"
#define JLT_ZONE_RECOMPILE "recompile" /* of COMPILE: around all the work that one costs */
#define JLT_ZONE_PIPELINE "pipeline"   /* what a pass manager does between its passes */

#endif

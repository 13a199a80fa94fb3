# The assembler reads these, so the compiler's dependency files miss them.
$(BUILD)/obj/src/codegen/embedded.o: src/codegen/prelude.jl src/codegen/base_names.txt

// LLVM's demanglers know every name that the clang and rustc of their time produce.
#include "pipeline/bridge.h"

#include <llvm/Demangle/Demangle.h>

char *jlt_bridge_demangle_cxx(const char *symbol, char **name) {
    llvm::ItaniumPartialDemangler demangler;
    if (demangler.partialDemangle(symbol))
        return nullptr;
    *name = demangler.getFunctionName(nullptr, nullptr);
    return demangler.finishDemangle(nullptr, nullptr);
}

char *jlt_bridge_demangle_rust(const char *symbol) {
    return llvm::rustDemangle(symbol);
}

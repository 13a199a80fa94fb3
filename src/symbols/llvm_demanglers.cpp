#include "symbols/llvm_demanglers.h"

#include <llvm/Demangle/Demangle.h>

static char *demangle_cxx(const char *symbol, char **name) {
    llvm::ItaniumPartialDemangler demangler;
    if (demangler.partialDemangle(symbol))
        return nullptr;
    *name = demangler.getFunctionName(nullptr, nullptr);
    return demangler.finishDemangle(nullptr, nullptr);
}

static char *demangle_rust(const char *symbol) {
    return llvm::rustDemangle(symbol);
}

static char *demangle_microsoft(const char *symbol) {
    auto brief = llvm::MSDF_NoAccessSpecifier | llvm::MSDF_NoCallingConvention |
                 llvm::MSDF_NoReturnType | llvm::MSDF_NoMemberType | llvm::MSDF_NoVariableType;
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enum is a set of flags.
    return llvm::microsoftDemangle(symbol, nullptr, nullptr, llvm::MSDemangleFlags(brief));
}

const jlt_demanglers jlt_llvm_demanglers = {demangle_cxx, demangle_rust, demangle_microsoft};

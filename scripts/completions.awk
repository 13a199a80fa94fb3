# Turns the --help of jlt's commands into the rows that the completions of both shells read:
#
#     'COMMAND|NAME|VALUE|DESCRIPTION'
#
# NAME is empty for the command itself, an option, an operand's number, * for all further operands,
# or -- if a command may follow that. VALUE is empty for an option that takes none, or else a kind:
#
#     words WORD...   one of these; with no word, any text
#     files EXT,... [WORD...]   a file with one of these endings (* for any), or one of the words
#     folder, pid, program, command
#
# The kind follows from the placeholder in the help. One that is not known here is an error.
BEGIN {
    define("N", "count")
    define("F FORM GROUP KEY KIND M TABLE", "choice")
    define("INSTANCE NAME P PARAMETER S SQL T TEXT", "words")
    define("BUDGET OUT", "files *")
    define("FILE OLD NEW", "files jlt,csv,json,gz")
    define("INPUT", "files ll,bc")
    define("PROGRAM.jl", "files jl")
    define("PERF.DATA", "files data,data.old")
    define("SCRIPT", "files bt" scripts)
    define("DIR", "folder")
    define("PID", "pid")
    define("PROGRAM", "program")
    define("COMMAND", "command")
    # After an option, PATH and FILE mean any file, but for these.
    file_of["--csv"] = "files csv"
    file_of["--profile"] = "files jlt"
}

function define(placeholders, kind,    list, i) {
    for (i = split(placeholders, list, " "); i; i--)
        kinds[list[i]] = kind
}

function kind_of(placeholder) {
    if (placeholder in kinds)
        return kinds[placeholder]
    print "completions: jlt " command " --help has the unknown placeholder " placeholder >"/dev/stderr"
    failed = 1
}

function row(name, value, description,    text, parts, count, i) {
    count = split(command "|" name "|" value "|" description, parts, "'")
    for (i = 1; i <= count; i++)
        text = text (i > 1 ? "'\\''" : "") parts[i]
    print "    '" text "'"
}

# "a lead: one (default), two or three for more; another lead: four" gives " one two three four".
function choices(description,    clauses, items, words, found, count, i, j, n) {
    gsub(/\([^)]*\)/, "", description)
    count = split(description, clauses, ";")
    for (i = 1; i <= count; i++) {
        sub(/.*:/, "", clauses[i])
        n = split(clauses[i], items, /,? or |,/)
        for (j = 1; j <= n; j++)
            if (split(items[j], words, " "))
                found = found " " words[1]
    }
    return found
}

function value_of(option, placeholder, description,    kind) {
    if (placeholder == "PATH" || placeholder == "FILE")
        return option in file_of ? file_of[option] : "files *"
    kind = placeholder == "" ? "" : kind_of(placeholder)
    if (kind == "count")
        return description ~ /'all'/ ? "words all" : "words"
    return kind == "choice" ? "words" choices(description) : kind
}

# A term is "--option", "--option PLACEHOLDER", "--option word", "-v, --verbose" or "-O0 .. -O3".
function print_options(    i, j, words, count, listed) {
    for (i = 1; i <= term_count; i++)
        if (split(terms[i], words, " ") == 2 && words[2] ~ /^[a-z]/)
            listed[words[1]] = listed[words[1]] " " words[2]
    for (i = 1; i <= term_count; i++) {
        count = split(terms[i], words, /,? /)
        takes_value[words[1]] = count == 2 && words[2] !~ /^-/
        if (words[2] == "..") {
            for (j = substr(words[1], 3) + 0; j <= substr(words[3], 3) + 0; j++)
                row(substr(words[1], 1, 2) j, "", meanings[i])
        } else if (words[1] in listed) {
            if (listed[words[1]])
                row(words[1], "words" listed[words[1]], "one of" listed[words[1]])
            listed[words[1]] = ""
        } else if (takes_value[words[1]]) {
            row(words[1], value_of(words[1], words[2], meanings[i]), meanings[i])
        } else {
            for (j = 1; j <= count; j++)
                row(words[j], "", meanings[i])
        }
        described[words[1]] = described[words[2]] = 1
    }
}

function print_operands(    words, count, i, number, repeats, word) {
    gsub(/[][()]/, "", usage)
    count = split(usage, words, " ")
    for (i = 4; i <= count; i++) {
        word = words[i]
        if (word == "--") {
            row("--", "", "the command follows")
        } else if (word ~ /^-/) {
            if (word ~ /^--/ && !(word in described))
                row(word, "", "")
            i += takes_value[word]
        } else if (word !~ /^(OPTION|\|)/ && !repeats) {
            repeats = sub(/\.\.\.$/, "", word)
            row(repeats ? "*" : ++number, kind_of(word), word)
        }
    }
}

function end_command() {
    row("", "", summary)
    print_options()
    row("--help", "", "list the options")
    print_operands()
    term_count = 0
    split("", described)
    split("", takes_value)
}

/^usage: jlt / {
    if (command)
        end_command()
    command = $3
    usage = $0
    first_line = NR
}
NR == first_line + 2 { summary = $0 }
/^    / && in_option {
    sub(/^ +/, meanings[term_count] == "" ? "" : " ")
    meanings[term_count] = meanings[term_count] $0
    next
}
{ in_option = /^  -/ }
in_option {
    sub(/^ +/, "")
    gap = index($0 "  ", "  ")
    terms[++term_count] = substr($0, 1, gap - 1)
    meanings[term_count] = substr($0, gap)
    sub(/^ +/, "", meanings[term_count])
}
END {
    end_command()
    exit failed
}

/* String literals: escapes, interpolation, and the indentation of triple-quoted ones. */
#include "codegen/syntax/parser.h"

#include <stdlib.h>
#include <utf8proc.h>

/* Text as it is written, and the interpolated code that ends it, if any. */
typedef struct piece {
    jlt_lexer start;
    uint32_t end;
    jlt_node *code;
} piece;

/* What the lines of a triple-quoted string all start with. Empty lines do not count. */
typedef struct indentation {
    const char *text;
    size_t size;
} indentation;

static bool accept_newline(jlt_lexer *lexer) {
    return scan_accept(lexer, "\r\n") || scan_accept(lexer, "\n");
}

static void unescape(jlt_lexer *lexer, jlt_text_buffer *text) {
    static const char letters[] = "abtnvfre\"'`$\\", meanings[] = "\a\b\t\n\v\f\r\033\"'`$\\";
    jlt_place start = lexer->at;
    scan_take(lexer);
    if (accept_newline(lexer)) {
        lexer->at.offset += (uint32_t)strspn(scan_here(lexer), " \t");
        return;
    }
    char letter = *scan_here(lexer);
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (known) {
        scan_take(lexer);
        JLT_PUSH(lexer->rt, *text, meanings[known - letters]);
        return;
    }
    bool unicode = letter == 'u' || letter == 'U', hex = unicode || letter == 'x';
    size_t most = letter == 'U' ? 8 : letter == 'u' ? 4 : hex ? 2 : 3;
    lexer->at.offset += hex;
    size_t count = strspn(scan_here(lexer), hex ? "0123456789abcdefABCDEF" : "01234567");
    char digits[9] = {0};
    for (size_t i = 0; i < count && i < most; i++)
        digits[i] = scan_take(lexer);
    unsigned long code = strtoul(digits, NULL, hex ? 16 : 8);
    if (!count || code > 0x10ffff)
        scan_fail(lexer, &start, "invalid escape sequence");
    if (unicode ? !utf8proc_codepoint_valid((int32_t)code) : code >= 0x80)
        jlt_runtime_refuse(lexer->rt, &start, "strings that are not valid UTF-8");
    uint8_t bytes[4];
    for (ssize_t i = 0, size = utf8proc_encode_char((int32_t)code, bytes); i < size; i++)
        JLT_PUSH(lexer->rt, *text, (char)bytes[i]);
}

static void share_indentation(indentation *shared, const char *line) {
    if (*line == '\n' || *line == '\r')
        return;
    if (!shared->text)
        *shared = (indentation){line, strspn(line, " \t")};
    size_t most = shared->size;
    for (shared->size = 0; shared->size < most && shared->text[shared->size] == line[shared->size];)
        shared->size++;
}

static jlt_node *piece_text(parser *p, piece raw, size_t indent, bool drop_newline,
                            jlt_place place) {
    jlt_lexer *lexer = &raw.start;
    jlt_text_buffer text = {0};
    for (; lexer->at.offset < raw.end; drop_newline = false) {
        if (accept_newline(lexer)) {
            if (!drop_newline)
                JLT_PUSH(p->rt, text, '\n');
            if (strspn(scan_here(lexer), " \t") >= indent)
                lexer->at.offset += (uint32_t)indent;
        } else if (scan_looking_at(lexer, "\\")) {
            unescape(lexer, &text);
        } else {
            JLT_PUSH(p->rt, text, scan_take(lexer));
        }
    }
    JLT_PUSH(p->rt, text, '\0');
    return string_literal(p, text.items, text.count - 1, place);
}

/* interpolation = "$" name | "$(" expression ")" */
static jlt_node *interpolation(parser *p) {
    jlt_place place = p->lexer.at;
    if (!scan_accept(&p->lexer, "(")) {
        const char *word = jlt_lexer_name(&p->lexer);
        if (!word)
            malformed(p, &place, "expected a name or `(` after `$`; write \\$ for a dollar sign");
        if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)
            return literal(p, jlt_value_bool(p->rt, *word == 't'), place);
        return name(p, word, place);
    }
    context outer = enter(p, (context){.skip_newlines = true});
    advance(p);
    jlt_node *node = jlt_parse_expression(p);
    refuse_at(p, "for", "generators");
    /* The parenthesis stays the current token, because text comes after it. */
    if (!at(p, ")"))
        expected(p, "`)`");
    p->context = outer;
    return node;
}

/* string = quotes {text | interpolation} quotes */
jlt_node *jlt_parse_string(parser *p) {
    jlt_token open = p->token;
    jlt_lexer *lexer = &p->lexer;
    bool triple = lexer->at.offset - open.place.offset == 3;
    const char *quotes = triple ? "\"\"\"" : "\"";
    JLT_LIST(piece) pieces = {0};
    indentation shared = {0};
    for (bool more = true; more;) {
        jlt_lexer start = *lexer;
        while (!scan_looking_at(lexer, quotes) && !scan_looking_at(lexer, "$")) {
            if (scan_at_end(lexer))
                malformed(p, &open.place, "unterminated string literal");
            char c = scan_take(lexer);
            if (c == '\n' && triple)
                share_indentation(&shared, scan_here(lexer));
            else if (c == '\\' && !scan_at_end(lexer) && !accept_newline(lexer))
                scan_take(lexer);
        }
        uint32_t end = lexer->at.offset;
        more = scan_accept(lexer, "$");
        JLT_PUSH(p->rt, pieces, (piece){start, end, more ? interpolation(p) : NULL});
    }
    scan_accept(lexer, quotes);
    p->token = open;
    advance(p);

    jlt_node *call = base_call(p, "string", open.place);
    for (size_t i = 0; i < pieces.count; i++) {
        jlt_node *text = piece_text(p, pieces.items[i], shared.size, triple && !i, open.place);
        if (pieces.count == 1)
            return text;
        if (((const jlt_string *)text->value.pointer)->size)
            add(p, call, text);
        if (pieces.items[i].code)
            add(p, call, pieces.items[i].code);
    }
    /* A program may extend `string` for one value of its own. The rest need no instance. */
    if (call->children.count > 2)
        jlt_node_child(call, 0)->name = "__string";
    return call;
}

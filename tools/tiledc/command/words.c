#include "command/words.h"

#include <string.h>

#define SPACES " \t\r\n"

/* Gives where the word ends, or NULL if that is inside a quote. */
static const char *read_word(const char *at, buffer *word) {
    char quote = 0;
    for (; *at && (quote || !strchr(SPACES, *at)); at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? 0 : *at);
            continue;
        }
        if (*at == '\\' && at[1] && quote != '\'' && (!quote || strchr("\"\\", at[1])))
            at++;
        buffer_append(word, at, 1);
    }
    return quote ? NULL : at;
}

bool split_words(const char *text, text_array *words) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (!strncmp(text, byte_order_mark, strlen(byte_order_mark)))
        text += strlen(byte_order_mark);
    while (*(text += strspn(text, SPACES))) {
        if (*text == '#' || (*text == '\\' && strchr("\r\n", text[1]))) {
            text += strcspn(text, "\n");
            continue;
        }
        buffer word = {0};
        text = read_word(text, &word);
        if (!text)
            return false;
        ARRAY_ADD(*words, buffer_text(&word));
    }
    return true;
}

/* The kinds of warning. Each has a name, which its messages end with and which --warn takes. */
#ifndef TILEDC_WARNINGS_H
#define TILEDC_WARNINGS_H

/* LEVEL_DEFAULT stands for a kind that the command line does not mention. */
typedef enum warning_level { LEVEL_DEFAULT, LEVEL_OFF, LEVEL_ON, LEVEL_ERROR } warning_level;

/* Each kind: its name in code, its name for users, and its level by default. */
#define WARNINGS(X)                                                                                \
    X(WARN_AMBIGUOUS_PROJECT, "ambiguous-project", LEVEL_ON)                                       \
    X(WARN_BAD_PROJECT, "bad-project", LEVEL_ON)                                                   \
    X(WARN_BAD_VALUE, "bad-value", LEVEL_ON)                                                       \
    X(WARN_BAD_WORLD, "bad-world", LEVEL_ON)                                                       \
    X(WARN_CLASS_CYCLE, "class-cycle", LEVEL_ON)                                                   \
    X(WARN_DEPFILE_NAME, "depfile-name", LEVEL_ON)                                                 \
    X(WARN_FIRST_MAP, "first-map", LEVEL_ON)                                                       \
    X(WARN_FORMAT_VERSION, "format-version", LEVEL_OFF)                                            \
    X(WARN_LETTER_CASE, "letter-case", LEVEL_ON)                                                   \
    X(WARN_MISSING_FILE, "missing-file", LEVEL_ON)                                                 \
    X(WARN_MISSING_OBJECT, "missing-object", LEVEL_ON)                                             \
    X(WARN_MISSING_PROJECT, "missing-project", LEVEL_ON)                                           \
    X(WARN_MISSING_TILE, "missing-tile", LEVEL_ON)                                                 \
    X(WARN_REPEATED_ID, "repeated-id", LEVEL_ON)                                                   \
    X(WARN_UNKNOWN_ELEMENT, "unknown-element", LEVEL_ON)                                           \
    X(WARN_UNPORTABLE_PATH, "unportable-path", LEVEL_OFF)                                          \
    X(WARN_UNUSED_RULE, "unused-rule", LEVEL_ON)

#define WARNING_CONSTANT(constant, name, level) constant,
typedef enum warning_kind { NO_WARNING, WARNINGS(WARNING_CONSTANT) WARNING_COUNT } warning_kind;

#endif

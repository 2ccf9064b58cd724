/* Private: lets a call that takes a cell as `x, y` take a tl_cell under the same name.
 *
 * C has no overloading, so the name is also a macro, which counts its arguments. With exactly the
 * count of the tl_cell form it calls that, and otherwise the function itself. Commas inside braces
 * only ever add to the count, so no call with `x, y` is mistaken. The bare name, as for a function
 * pointer, is still the function.
 *
 * To count, it appends a marker and looks at the sixth item. If that is the marker, it expands to
 * two items and pushes `other` out of second place:
 *
 *     a, b, c, d, e      the sixth is the marker:   SECOND(~, by_cell, other)  is  by_cell
 *     a, b, c, d, e, f   the sixth is f:            SECOND(f(by_cell), other)  is  other
 *
 * Each tl_cell form is an inline function, whose parameters end in `_` so that they shadow none of
 * a game's globals.
 */
#ifndef TL_OVERLOAD_H
#define TL_OVERLOAD_H

/* MSVC's old preprocessor splits __VA_ARGS__ only when it is scanned a second time. */
#define TL_I_APPLY(macro, arguments) macro arguments
#define TL_I_SECOND(a, b, ...) b
#define TL_I_SIXTH(a, b, c, d, e, f, ...) f
#define TL_I_MARKER(by_cell) ~, by_cell

/* clang-format off */
#define TL_I_IF_FIVE(by_cell, other, arguments) \
    TL_I_APPLY(TL_I_SECOND, (TL_I_APPLY(TL_I_SIXTH, arguments)(by_cell), other, ~))

/* Calls `by_cell` if there are so many arguments, and `other` if not. */
#define TL_I_OVERLOAD_3(by_cell, other, ...) \
    TL_I_IF_FIVE(by_cell, other, (~, ~, __VA_ARGS__, TL_I_MARKER, ~, ~, ~))(__VA_ARGS__)
#define TL_I_OVERLOAD_4(by_cell, other, ...) \
    TL_I_IF_FIVE(by_cell, other, (~, __VA_ARGS__, TL_I_MARKER, ~, ~, ~))(__VA_ARGS__)
#define TL_I_OVERLOAD_5(by_cell, other, ...) \
    TL_I_IF_FIVE(by_cell, other, (__VA_ARGS__, TL_I_MARKER, ~, ~, ~))(__VA_ARGS__)
/* clang-format on */

#endif

/* Standard C++ that the min and max macros of <windows.h> break. */
#include <algorithm>
#include <limits>

inline int smaller_than_largest(int number) {
    return std::min(number, std::numeric_limits<int>::max() - 1);
}

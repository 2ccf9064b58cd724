/* What C compilers spell differently, given one name each. GCC and Clang take one side and MSVC
 * the other. What differs between operating systems is in system.h. */
#ifndef TILEDC_PORTABLE_H
#define TILEDC_PORTABLE_H

#include <stdint.h>

/* PRINTF_LIKE(2, 3) after a declaration has calls checked: parameter 2 is the format, and its
 * values start at 3, or come in a va_list if that is 0. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(gnu_printf, format_at, values_at)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#else
#define PRINTF_LIKE(format_at, values_at)
#endif

#if defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define HAS_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define HAS_ADDRESS_SANITIZER 0
#endif

/* Code that uses these instructions has a plain twin, which gives the same results. */
#if defined(__SSE2__) || defined(_M_X64)
#define HAS_SSE2
#include <emmintrin.h>
#endif

/* trailing_zeros() and leading_zeros() count the clear bits at each end. `bits` must not be 0. */
#ifdef _MSC_VER
#include <intrin.h>

#define THREAD_LOCAL __declspec(thread)

static inline unsigned trailing_zeros(uint64_t bits) {
    unsigned long lowest;
    _BitScanForward64(&lowest, bits);
    return lowest;
}

static inline unsigned leading_zeros(uint64_t bits) {
    unsigned long highest;
    _BitScanReverse64(&highest, bits);
    return 63 - highest;
}
#else
#define THREAD_LOCAL _Thread_local

static inline unsigned trailing_zeros(uint64_t bits) {
    return (unsigned)__builtin_ctzll(bits);
}

static inline unsigned leading_zeros(uint64_t bits) {
    return (unsigned)__builtin_clzll(bits);
}
#endif

#endif

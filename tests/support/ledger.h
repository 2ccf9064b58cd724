/* The tests' allocator: it counts what the runtime asks for, and fails when told to. */
#ifndef TESTS_LEDGER_H
#define TESTS_LEDGER_H

#include "tiledc/level.h"

/* A test may read or set any field between calls. Freeing is not a request, and never fails. */
typedef struct ledger {
    size_t bytes;       /* held at present; 0 if nothing has leaked */
    size_t requests;    /* to allocate or resize, failed ones included */
    size_t allocations; /* the requests that succeeded */
    size_t allowed;     /* every request fails once this many more have succeeded */
    size_t fail_at;     /* the one request with this number, counted from 1, fails; 0 for none */
} ledger;

/* Resets `*account` so that nothing fails, and gives an allocator that reports to it. */
tl_allocator ledger_allocator(ledger *account);

#endif

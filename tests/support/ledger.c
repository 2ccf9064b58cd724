#include "support/ledger.h"

#include <stdlib.h>

/* Precedes each allocation, so that resizing and freeing know its size. */
typedef union allocation_header {
    size_t size;
    max_align_t alignment;
} allocation_header;

static void *resize_on_account(void *user, void *memory, size_t size) {
    ledger *account = user;
    allocation_header *header = memory ? (allocation_header *)memory - 1 : NULL;
    const size_t old_size = header ? header->size : 0;
    if (size == 0) {
        account->bytes -= old_size;
        free(header);
        return NULL;
    }
    account->requests++;
    if (account->allowed == 0 || account->requests == account->fail_at)
        return NULL;
    header = realloc(header, sizeof *header + size);
    if (!header)
        abort();
    header->size = size;
    account->bytes += size - old_size;
    account->allowed--;
    account->allocations++;
    return header + 1;
}

tl_allocator ledger_allocator(ledger *account) {
    *account = (ledger){.allowed = SIZE_MAX};
    return (tl_allocator){resize_on_account, account};
}

/* A file's status as a stand-in for its contents. */
#include "support/versions.h"

digest digest_of_status(file_status status) {
    const uint64_t numbers[] = {status.exists,
                                status.device,
                                status.inode,
                                status.size,
                                (uint64_t)status.modified,
                                (uint64_t)status.changed};
    return digest_of(numbers, sizeof numbers);
}

/* Most disks are dated by the system's tick. A whole second suggests FAT, which counts in twos. */
bool may_change_unseen(file_status status, int64_t time) {
    const int64_t second = 1000000000, tick = second / 50;
    const int64_t step = status.changed % second ? tick : 2 * second + tick;
    return status.changed > time - step && status.changed < time + step;
}

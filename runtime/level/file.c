/* Opens a file: checks its header and finds its sections. That costs the same for any size, so the
 * records themselves are checked only as they are read, by TL_RECORD and TL_SPAN.
 *
 * A file is reference counted. Its opener holds one reference, and so does each of its levels and
 * each file over it. Whichever is released last frees it. The count is atomic, since levels may
 * live on any thread. */
#include "internal.h"

#include <string.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

#define TL_I_SECTION_TAG(name, tag, record) tag
#define TL_I_SECTION_SIZE(name, tag, record) sizeof(record),
static const char file_tags[] = TL_SECTIONS(TL_I_SECTION_TAG);
static const uint8_t file_record_sizes[] = {TL_SECTIONS(TL_I_SECTION_SIZE)};

static bool file_damaged(tl_error *error, const char *part) {
    return tl_i_fail(error, TL_ERROR_DAMAGED, "the level is damaged", part);
}

/* An older file's records lack their last fields. A copy gives them zeros, once, so that no read
 * has to ask. */
static bool file_widen(tl_file *file, size_t id, tl_error *error) {
    tl_i_section *section = &file->sections[id];
    const size_t size = file_record_sizes[id];
    const size_t total = section->count <= SIZE_MAX / size ? section->count * size : SIZE_MAX;
    uint8_t *wide = (uint8_t *)tl_i_allocate(&file->allocator, total, error);
    if (!wide)
        return false;
    for (size_t i = 0; i < section->count; i++)
        memcpy(wide + i * size, section->bytes + i * section->stride, section->stride);
    file->widened[id] = wide;
    section->bytes = wide;
    section->stride = (uint32_t)size;
    return true;
}

static bool file_add_section(tl_file *file, const tl_section_record *record, tl_error *error) {
    char tag[5] = "";
    for (size_t i = 0; i < 4; i++)
        tag[i] = (char)(record->tag[i] >= ' ' && record->tag[i] <= '~' ? record->tag[i] : '?');
    size_t id = 0;
    while (id < TL_I_SECTION_COUNT && memcmp(file_tags + 4 * id, tag, 4) != 0)
        id++;
    if (id == TL_I_SECTION_COUNT)
        return !(record->flags & TL_SECTION_REQUIRED) ||
               tl_i_fail(error, TL_ERROR_NEWER, "the level needs a newer runtime for its section",
                         tag);

    tl_i_section *section = &file->sections[id];
    const uint32_t size = file_record_sizes[id], stride = record->stride;
    const bool fits = record->offset + (uint64_t)record->count * stride <= file->size;
    const bool plain = size <= sizeof(uint32_t); /* an array of bytes or words, which cannot grow */
    if (section->bytes || !fits || record->offset % 4 ||
        (plain ? stride != size : stride == 0 || stride % 4))
        return file_damaged(error, tag);
    section->bytes = (const uint8_t *)file->bytes + record->offset;
    section->count = record->count;
    section->stride = stride;
    return stride >= size || section->count == 0 || file_widen(file, id, error);
}

uint64_t tl_i_checksum(const void *header) {
    const uint32_t *halves = ((const tl_header_record *)header)->checksum;
    return halves[0] | (uint64_t)halves[1] << 32;
}

static bool file_index(tl_file *file, tl_error *error) {
    const tl_header_record *header = (const tl_header_record *)file->bytes;
    const size_t known = file->size < sizeof header->magic ? file->size : sizeof header->magic;
    if (known && memcmp(header, TL_FORMAT_MAGIC, known) != 0)
        return tl_i_fail(error, TL_ERROR_FOREIGN, "this is not a level compiled by tiledc", NULL);
    if (file->size >= sizeof *header && header->version > TL_FORMAT_VERSION)
        return tl_i_fail(error, TL_ERROR_NEWER,
                         "the level has a newer format version than this runtime reads", NULL);
    if (file->size < sizeof *header || file->size < header->file_size)
        return tl_i_fail(error, TL_ERROR_CUT_SHORT, "the level is cut short", NULL);
    if (header->version == 0 ||
        header->section_count > (file->size - sizeof *header) / sizeof(tl_section_record))
        return file_damaged(error, "its header");

    file->checksum = file->own_checksum = tl_i_checksum(header);
    const tl_section_record *table = (const tl_section_record *)(header + 1);
    for (uint32_t i = 0; i < header->section_count; i++) {
        if (!file_add_section(file, &table[i], error))
            return false;
    }
    return *TL_RECORD(file, strings, TL_COUNT(file, strings) - 1) == '\0' ||
           file_damaged(error, "STRS");
}

static bool file_take_bytes(tl_file *file, const tl_file_desc *desc, tl_error *error) {
    if (desc->path)
        return desc->copy ? tl_i_load_copy(file, desc->path, UINT32_MAX, error)
                          : tl_i_load_mapped(file, desc->path, error);
    if (!desc->bytes || (!desc->copy && (uintptr_t)desc->bytes % 4))
        return tl_i_fail(error, TL_ERROR_ARGUMENT, "give a path, or bytes aligned to 4", NULL);
    file->bytes = desc->bytes;
    file->size = desc->size;
    if (desc->copy && desc->size) {
        void *copy = tl_i_allocate(&file->allocator, desc->size, error);
        if (!copy)
            return false;
        file->bytes = memcpy(copy, desc->bytes, desc->size);
        file->storage = TL_I_ALLOCATED;
    }
    return true;
}

static tl_file *file_create(const tl_allocator *allocator, tl_error *error) {
    tl_file *file = (tl_file *)tl_i_allocate(allocator, sizeof *file, error);
    if (file) {
        file->references = 1;
        file->allocator = *allocator;
    }
    return file;
}

tl_file *tl_i_open_sections(const tl_file_desc *desc, tl_error *error) {
    tl_file *file = file_create(&desc->allocator, error);
    if (file && file_take_bytes(file, desc, error) && file_index(file, error))
        return file;
    tl_file_close(file);
    return NULL;
}

static bool file_needs_no_base(const tl_file *file, tl_error *error) {
    return TL_COUNT(file, bases) == 0 ||
           tl_i_fail(error, TL_ERROR_NOT_FOUND, "the level must be opened over its base",
                     tl_i_string(file, TL_RECORD(file, bases, 0)->name));
}

tl_file *tl_i_open_mapped(const char *path, tl_error *error) {
    const tl_allocator standard = {NULL, NULL};
    if (!path) {
        tl_i_fail(error, TL_ERROR_ARGUMENT, "give a path", NULL);
        return NULL;
    }
    tl_file *file = file_create(&standard, error);
    if (file && tl_i_load_mapped(file, path, error) && file_index(file, error) &&
        file_needs_no_base(file, error))
        return file;
    tl_file_close(file);
    return NULL;
}

tl_file *tl_file_open(const tl_file_desc *desc, tl_error *error) {
    tl_file *file = tl_i_open_sections(desc, error);
    if (file && file_needs_no_base(file, error) && (!desc->copy || tl_file_verify(file, error)))
        return file;
    tl_file_close(file);
    return NULL;
}

tl_file *tl_i_open_draft(const tl_i_section sections[TL_I_SECTION_COUNT],
                         const tl_allocator *allocator) {
    tl_file *file = file_create(allocator, NULL);
    if (file)
        memcpy(file->sections, sections, sizeof file->sections);
    return file;
}

/* C99 has no atomics, so this takes the compiler's own. */
long tl_i_add_atomically(long *count, long change) { /* NOLINT(readability-non-const-parameter) */
#ifdef _MSC_VER
    return _InterlockedExchangeAdd(count, change) + change;
#else
    return __atomic_add_fetch(count, change, __ATOMIC_ACQ_REL);
#endif
}

void tl_i_retain_file(const tl_file *file) {
    tl_i_add_atomically(&((tl_file *)file)->references, 1);
}

void tl_i_release_file(const tl_file *file) {
    tl_file_close((tl_file *)file);
}

void tl_file_close(tl_file *file) {
    if (!file || tl_i_add_atomically(&file->references, -1) > 0)
        return;
    if (file->leave_lineage)
        file->leave_lineage(file);
    const tl_allocator allocator = file->allocator;
    for (size_t id = 0; id < TL_I_SECTION_COUNT; id++)
        tl_i_resize(&allocator, file->widened[id], 0);
    tl_i_release_file(file->base);
    tl_i_resize(&allocator, file->base_link, 0);
    tl_i_unload(file);
    tl_i_resize(&allocator, file, 0);
}

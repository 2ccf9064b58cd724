/* Opens a file's bytes as a tree. Its first character says whether it is XML or JSON. */
#include "read/syntax/tree.h"

#include <string.h>

static const char git_lfs_start[] = "version https://git-lfs";

static tree *new_tree(const settings *options, source named, buffer bytes) {
    source *origin = NEW(source);
    *origin = named;
    origin->locate = locate_spot;
    tree *file = NEW(tree);
    *file = (tree){.source = origin, .bytes = bytes, .line = 1, .column = 1};
    /* A group or a property value takes two levels of either form, and one may hold the other. */
    file->depth_limit = 4 * (size_t)options->limits.nesting + 16;
    return file;
}

node try_open_tree(const settings *options, source named, buffer bytes) {
    tree *file = new_tree(options, named, bytes);
    const source *origin = file->source;
    decode_text(file);

    const char *first = skip_space(file->text);
    if (first == file->end)
        fail((place){origin, 0}, "the file is empty");
    if (!strncmp(first, git_lfs_start, strlen(git_lfs_start)))
        fail((place){origin, 0}, "the file is a Git LFS pointer: run `git lfs pull`");
    node root = {.tree = file};
    if (*first == '<' || *first == '{' || *first == '[') {
        const char *nul = first + strlen(first);
        if (nul != file->end)
            syntax_error(file, nul, "the text holds a NUL byte (UTF-16 needs a byte order mark)");
        file->form = *first == '<' ? &xml_form : &json_form;
        file->form->parse(file, &root);
    }
    return root;
}

node open_tree(const settings *options, source named, buffer bytes) {
    const node root = try_open_tree(options, named, bytes);
    if (!root.handle)
        fail((place){root.tree->source, 0}, "the file is neither XML nor JSON");
    return root;
}

node open_excerpt(const settings *options, source named, const excerpt *part) {
    const buffer bytes = {(uint8_t *)copy_text(part->text, part->length), part->length,
                          part->length + 1};
    node root = {.tree = new_tree(options, named, bytes)};
    root.tree->line = part->line;
    root.tree->column = part->column;
    root.tree->form = &xml_form;
    decode_text(root.tree);
    xml_form.parse(root.tree, &root);
    return root;
}

source *node_source(const node *any) {
    return any->tree->source;
}

digest digest_of_tree(const node *any) {
    return digest_of(any->tree->text, (size_t)(any->tree->end - any->tree->text));
}

void copy_source(const node *any) {
    source *copy = any->tree->source = copy_bytes(any->tree->source, sizeof *copy);
    copy->path = duplicate_text(copy->path);
    copy->work_tree = duplicate_text(copy->work_tree);
}

void close_tree(const node *root) {
    tree *file = root->tree;
    if (root->handle)
        file->form->close(file);
    discard(file->bytes.items, file->bytes.capacity);
}

#include "bench/trial.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>

/* Data passes through the host in pieces that stay in its cache. */
static const size_t piece_bytes = size_t{4} << 20;

void check(jp_status status)
{
    if (status != JP_OK)
        throw std::runtime_error(jp_last_error());
}

static std::recursive_mutex device;
Turn::Turn() : lock_guard(device) {}

Trial::Trial(int n) : n(n)
{
    check(jp_context_create(&ctx, peer::platform.device));
}

Trial::~Trial()
{
    Turn turn;
    for (void *allocation : allocations)
        jp_free(ctx, allocation);
    jp_context_destroy(ctx);
}

void *Trial::allocate(size_t bytes)
{
    Turn turn;
    void *allocation;
    check(jp_malloc(ctx, &allocation, bytes));
    allocations.push_back(allocation);
    return allocation;
}

char *Trial::allocate_items(size_t item_size, size_t count)
{
    size_t offset = misaligns ? std::min<size_t>(item_size & -item_size, 8) : 0;
    return static_cast<char *>(allocate(offset + count * item_size)) + offset;
}

void *Trial::add_input(size_t item_size, size_t count, const std::function<void(void *, size_t)> &generate)
{
    size_t bytes = count * item_size;
    char *items = allocate_items(item_size, count);
    std::vector<char> piece(piece_bytes / item_size * item_size);
    for (size_t done = 0; done < bytes; done += piece.size()) {
        size_t length = std::min(piece.size(), bytes - done);
        generate(piece.data(), length / item_size);
        Turn turn;
        check(jp_upload(ctx, items + done, piece.data(), length));
    }
    inputs.push_back({items, bytes});
    return items;
}

Trial::Pair Trial::add_output(size_t item_size, size_t count, const int *used)
{
    outputs.push_back(
        {allocate_items(item_size, count), allocate_items(item_size, count), item_size, count, used});
    return outputs.back();
}

size_t Trial::used_bytes(const Pair &output) const
{
    size_t count = output.used ? download(output.used, 1)[0] : output.count;
    if (count > output.count)
        throw std::runtime_error("the peer's count is past its output's end");
    return count * output.item_size;
}

peer::Scratch Trial::peer_scratch()
{
    peer::Scratch scratch;
    if (theirs)
        theirs(scratch);
    scratch.data = scratch.bytes ? allocate(scratch.bytes) : nullptr;
    return scratch;
}

size_t Trial::bytes_moved() const
{
    size_t bytes = input_bytes() + other_bytes_moved;
    for (const Pair &output : outputs)
        bytes += used_bytes(output);
    return bytes;
}

size_t Trial::input_bytes() const
{
    size_t bytes = 0;
    for (const Input &input : inputs)
        bytes += input.bytes;
    return bytes;
}

void Trial::copy_inputs(void *to) const
{
    for (const Input &input : inputs) {
        peer::copy(to, input.items, input.bytes);
        to = static_cast<char *>(to) + input.bytes;
    }
}

/* With different bytes, so that an item which neither side writes does not pass. */
void Trial::spoil_outputs() const
{
    for (const Pair &output : outputs) {
        peer::fill(output.ours, 0xa5, output.count * output.item_size);
        if (theirs)
            peer::fill(output.theirs, 0x5a, output.count * output.item_size);
    }
}

bool Trial::outputs_agree() const
{
    if (agree)
        return agree();
    return std::all_of(outputs.begin(), outputs.end(), [&](const Pair &output) {
        return peer::same_bytes(output.ours, output.theirs, used_bytes(output));
    });
}

static std::vector<Row> &registered_rows()
{
    static std::vector<Row> rows;
    return rows;
}

Family::Family(const std::vector<Row> &rows)
{
    registered_rows().insert(registered_rows().end(), rows.begin(), rows.end());
}

const std::vector<Row> &all_rows()
{
    return registered_rows();
}

const Row &row_named(const char *name)
{
    for (const Row &row : all_rows())
        if (strcmp(row.name, name) == 0)
            return row;
    throw std::runtime_error(std::string("there is no row named ") + name);
}

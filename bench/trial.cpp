#include "bench/trial.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

/* Data passes through the host in pieces that stay in its cache. */
static const size_t piece_bytes = size_t{4} << 20;

void check(jp_status status)
{
    if (status != JP_OK)
        throw std::runtime_error(jp_last_error());
}

Trial::Trial(int n) : n(n)
{
    check(jp_context_create(&ctx, peer::platform.device));
}

Trial::~Trial()
{
    for (void *allocation : allocations)
        jp_free(ctx, allocation);
    jp_context_destroy(ctx);
}

void *Trial::allocate(size_t bytes)
{
    void *allocation;
    check(jp_malloc(ctx, &allocation, bytes));
    allocations.push_back(allocation);
    return allocation;
}

void *Trial::add_input(size_t item_size, const std::function<void(void *, size_t)> &generate)
{
    size_t bytes = n * item_size;
    auto *items = static_cast<char *>(allocate(bytes));
    std::vector<char> piece(piece_bytes / item_size * item_size);
    for (size_t done = 0; done < bytes; done += piece.size()) {
        size_t length = std::min(piece.size(), bytes - done);
        generate(piece.data(), length / item_size);
        check(jp_upload(ctx, items + done, piece.data(), length));
    }
    inputs.push_back({items, bytes});
    return items;
}

Trial::Pair Trial::add_output(size_t bytes)
{
    outputs.push_back({allocate(bytes), allocate(bytes), bytes});
    return outputs.back();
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
        peer::fill(output.ours, 0xa5, output.bytes);
        peer::fill(output.theirs, 0x5a, output.bytes);
    }
}

bool Trial::outputs_agree() const
{
    std::vector<char> got(piece_bytes), expected(piece_bytes);
    for (const Pair &output : outputs)
        for (size_t done = 0; done < output.bytes; done += piece_bytes) {
            size_t length = std::min(piece_bytes, output.bytes - done);
            check(jp_download(ctx, got.data(), static_cast<char *>(output.ours) + done, length));
            check(jp_download(ctx, expected.data(), static_cast<char *>(output.theirs) + done, length));
            if (memcmp(got.data(), expected.data(), length) != 0)
                return false;
        }
    return true;
}

! Calls what the Fortran module wraps. On "cpu", the host's arrays are the device's.
module pool
    use, intrinsic :: iso_c_binding
    implicit none
    integer(c_int8_t), target :: memory(2**20)
    integer :: blocks_out = 0
contains
    type(c_ptr) function take(user, bytes, stream) bind(C)
        type(c_ptr), value :: user, stream
        integer(c_size_t), value :: bytes
        take = c_null_ptr
        if (bytes > size(memory) .or. c_associated(stream)) return
        take = user
        blocks_out = blocks_out + 1
    end function

    subroutine give_back(user, device, bytes) bind(C)
        type(c_ptr), value :: user, device
        integer(c_size_t), value :: bytes
        if (c_associated(user, device) .and. bytes > 0) blocks_out = blocks_out - 1
    end subroutine
end module

program calls
    use, intrinsic :: iso_c_binding
    use jitprim
    use pool
    implicit none
    integer(c_size_t), parameter :: n = 4
    integer(c_int), target :: numbers(n) = [3, 9, 1, 7], out(n)
    type(jp_context) :: ctx
    integer :: checks = 0

    call must(jp_context_create(ctx, "cpu      "))
    call strings()
    call constants()
    call copies()
    call types_and_state()
    call headers_and_layouts()
    call complex_numbers()
    call borrowing_and_counts()
    call options_and_scratch()
    call own_kernel()
    call jp_context_destroy(ctx)
    print '("1..", i0)', checks

contains

    subroutine ok(name, passed)
        character(*), intent(in) :: name
        logical, intent(in) :: passed
        checks = checks + 1
        print '(a, "ok ", i0, " - ", a)', repeat("not ", merge(0, 1, passed)), checks, name
    end subroutine

    subroutine must(status)
        integer(c_int), intent(in) :: status
        if (status /= JP_OK) error stop jp_last_error()
    end subroutine

    type(jp_view) function ints(array)
        integer(c_int), target :: array(*)
        ints = jp_array(c_loc(array), JP_I32())
    end function

    ! Its text is gone, and overwritten, by the time that the operator is used.
    type(jp_op) function times(factor)
        integer, intent(in) :: factor
        character(40) :: text
        write (text, '("a * ", i0, " + b")') factor
        times = jp_expr(text)
    end function

    subroutine strings()
        type(jp_context) :: other
        type(jp_op) :: ops(500)
        integer(c_int) :: status, wave
        integer :: i
        call ok("a status has its name", jp_status_name(JP_ERROR_LIMIT) // "." == "JP_ERROR_LIMIT.")
        call ok("so has a device, less its trailing blanks", index(jp_device_name(ctx), "cpu") == 1)
        call ok("the version is numbers", verify(jp_version(), "0123456789.") == 0)
        status = jp_context_create(other, "abacus")
        call ok("an error has its message", index(jp_last_error(), "abacus") > 0)
        call ok("and its status", status /= JP_OK)
        call must(jp_device_wave_size("cpu:wave64", wave))
        call ok("a device has its wave", wave == 64)

        !$omp parallel do num_threads(4) schedule(static, 1)
        do i = 1, size(ops)
            ops(i) = times(mod(i, 250))
        end do
        call ok("threads share one copy of a string", all([(same(ops(i), times(mod(i, 250))), i = 1, size(ops))]))
        call must(jp_transform_n(ctx, [ints(numbers), jp_counting(1, JP_I32())], ints(out), n, ops(10)))
        call ok("a string outlives its variable", all(out == [31, 92, 13, 74]))

        out = 0
        call must(jp_set_reserving(ctx, .true.))
        call must(jp_transform_n(ctx, [ints(numbers), jp_counting(1_c_int64_t, JP_I32())], ints(out), n, ops(10)))
        call must(jp_set_reserving(ctx, .false.))
        call must(jp_set_deterministic(ctx, .true.))
        call must(jp_set_debug(ctx, .false.))
        call ok("a logical reaches the library", all(out == 0))
        call ok("the same text compiled once", jp_count(ctx, JP_COUNT_COMPILES) == 1)
        status = jp_copy(ctx, jp_array(c_loc(numbers), jp_builtin_type("real")), ints(out), n)
        call ok("an unknown type is refused", status == JP_ERROR_ARGUMENT)
    end subroutine

    logical function same(a, b)
        type(jp_op), intent(in) :: a, b
        same = all(transfer(a, [0_c_int8_t]) == transfer(b, [0_c_int8_t]))
    end function

    subroutine constants()
        character(9), parameter :: op_names(*) = [character(9) :: "default", "sum", "product", "minus", "min", &
            "max", "arg_min", "arg_max", "and", "or", "xor", "equal", "not_equal", "less", "greater", "identity"]
        character(7), parameter :: type_names(*) = [character(7) :: "bool", "i8", "i16", "i32", "i64", "i128", &
            "u8", "u16", "u32", "u64", "u128", "f16", "bf16", "f32", "f64", "c64", "c128", "pointer"]
        type(jp_op) :: ops(size(op_names))
        type(jp_type) :: types(size(type_names)), named
        logical :: right
        integer :: i
        ops = [JP_DEFAULT(), JP_SUM(), JP_PRODUCT(), JP_MINUS(), JP_MIN(), JP_MAX(), JP_ARG_MIN(), JP_ARG_MAX(), &
            JP_AND(), JP_OR(), JP_XOR(), JP_EQUAL(), JP_NOT_EQUAL(), JP_LESS(), JP_GREATER(), JP_IDENTITY()]
        types = [JP_BOOL(), JP_I8(), JP_I16(), JP_I32(), JP_I64(), JP_I128(), JP_U8(), JP_U16(), JP_U32(), &
            JP_U64(), JP_U128(), JP_F16(), JP_BF16(), JP_F32(), JP_F64(), JP_C64(), JP_C128(), JP_TYPE_POINTER()]
        call ok("operators are those of their names", &
            all([(same(ops(i), jp_builtin_op(op_names(i))), i = 1, size(ops))]))
        call ok("and none is unknown", .not. any([(same(ops(i), jp_builtin_op("unknown")), i = 1, size(ops))]))
        right = .true.
        do i = 1, size(types)
            named = jp_builtin_type(type_names(i))
            right = right .and. c_associated(types(i)%pointer, named%pointer)
        end do
        call ok("types are those of their names", right)
    end subroutine

    subroutine copies()
        type(c_ptr) :: device
        integer(c_int) :: grid(2, 2), one
        call must(jp_malloc(ctx, device, c_sizeof(numbers)))
        call must(jp_upload(ctx, device, numbers(n:1:-1), c_sizeof(numbers)))
        call must(jp_download(ctx, grid, device, c_sizeof(grid)))
        call must(jp_download(ctx, one, device, c_sizeof(one)))
        out = 0
        call must(jp_download(ctx, out(1:n:2), device, 2 * c_sizeof(one)))
        call ok("sections, matrices and scalars are copied", &
            all([grid] == [7, 1, 9, 3]) .and. one == 7 .and. all(out == [7, 0, 1, 0]))
        call must(jp_free(ctx, device))
    end subroutine

    subroutine types_and_state()
        type, bind(C) :: indexed
            integer(c_int64_t) :: index
            integer(c_int) :: value
        end type
        type(indexed), target :: best
        integer(c_int), target :: weight
        type(jp_type) :: pair, outer
        type(jp_op) :: weigh
        type(jp_view) :: pairs, weights
        integer(c_int) :: status
        pair = jp_struct("pair", "int first, second; // in order", 8_c_size_t, 4)
        outer = jp_type("struct outer", "struct outer { pair inner; };", 8_c_size_t, 4, uses=[pair])
        weight = 100
        weigh = jp_function("weigh", "int weigh(pair p, jp_type_b z, int w) { struct outer o = {p}; " // &
            "return o.inner.first * w + o.inner.second + z.f0; }")
        pairs = jp_zip([ints(numbers), jp_counting(10, JP_I32())], pair)
        weights = jp_map_n([pairs, jp_zip([ints(numbers)])], &
            jp_bind(jp_using(weigh, [outer]), c_loc(weight), JP_I32()), JP_I32())
        call must(jp_reduce(ctx, jp_indexed(weights), jp_result(c_loc(best), jp_indexed_type(JP_I32())), n, &
            JP_ARG_MAX(), JP_NONE()))
        call ok("structs, zips, state and a result work together", best%index == 1 .and. best%value == 920)
        status = jp_copy(ctx, jp_array(c_loc(numbers), jp_struct("wide", "double x;", 4_c_size_t, 4)), &
            jp_discard(jp_struct("wide", "double x;", 4_c_size_t, 4)), n)
        call ok("a struct that differs from Fortran's is refused", status == JP_ERROR_TYPE)
    end subroutine

    subroutine headers_and_layouts()
        type, bind(C) :: sample
            integer(c_int) :: id
            real(c_double) :: place(3)
        end type
        type(sample), target :: samples(n)
        type(jp_type) :: described, unset
        integer(c_size_t) :: bytes, offset
        integer(c_int) :: status
        integer :: align, unit
        open (newunit=unit, file="axes.h")
        write (unit, '(a)') "#define AXES 3"
        close (unit)
        call must(jp_add_include_directory(ctx, ".   "))
        call must(jp_add_header(ctx, "sample.h   ", "#include <axes.h>" // new_line("") // &
            "typedef struct { int id; double place[AXES]; } sample;"))
        described = jp_type("sample", "#include <sample.h>")
        call must(jp_lay_out(ctx, described, bytes, align))
        call ok("a type from headers is laid out", bytes == c_sizeof(samples(1)) .and. align == 8)
        call must(jp_member_offset(ctx, described, "place[2]   ", offset))
        call ok("a member has its offset", offset == 24)
        call must(jp_transform(ctx, ints(numbers), jp_array(c_loc(samples), described), n, &
            jp_expr("(sample){a, {0, 0, a / 2.}}")))
        call ok("and the type can be used", all(samples%id == numbers .and. nint(2 * samples%place(3)) == numbers))
        status = jp_lay_out(ctx, unset)
        call ok("a type that was never set is refused", status == JP_ERROR_ARGUMENT)
    end subroutine

    subroutine complex_numbers()
        complex(c_float_complex), target :: factors(2) = [(2, 2), (4, -1)]
        complex(c_double_complex), target :: total
        call must(jp_reduce(ctx, jp_array(c_loc(factors), JP_C64()), jp_result(c_loc(total), JP_C128()), 2_c_size_t, &
            JP_PRODUCT(), JP_NONE()))
        call ok("complex numbers are Fortran's", abs(total - (10, 6)) < epsilon(1d0))
    end subroutine

    subroutine borrowing_and_counts()
        type(jp_view), target :: sixteen
        type(jp_view) :: kept
        integer(c_int), target :: length, totals(2)
        integer :: i
        sixteen = jp_map_n([(ints(numbers), i = 1, 16)], JP_SUM(), JP_I32())
        call must(jp_copy(ctx, jp_map_n([(jp_borrow(sixteen), i = 1, 3)], JP_SUM(), JP_I32()), ints(out), n))
        call ok("borrowed views make a larger one", all(out == 48 * numbers))

        call must(jp_select(ctx, ints(numbers), ints(out), jp_array(c_loc(length), JP_I32()), n, jp_expr("a > 3")))
        kept = jp_counted(ints(out), jp_array(c_loc(length), JP_I32()))
        call must(jp_reduce(ctx, jp_zip([kept, ints(numbers)]), jp_zip([ints(totals), ints(totals(2))]), n, JP_SUM(), &
            JP_NONE()))
        call ok("a count is passed on, to a sum of each field", all(totals == [16, 12]))
        out = 0
        call must(jp_segmented_reduce(ctx, ints(numbers), ints(out), n, &
            jp_counted_segments(jp_fixed(1_c_size_t, n), jp_array(c_loc(length), JP_I32())), JP_SUM(), JP_NONE()))
        call ok("or to segments", all(out == [3, 9, 0, 0]))
    end subroutine

    subroutine options_and_scratch()
        call must(jp_set_allocator(ctx, jp_allocator(c_funloc(take), c_funloc(give_back), c_loc(memory))))
        call must(jp_reserve_scratch(ctx, 1000_c_size_t))
        call ok("an allocator is called", blocks_out == 1)
        call must(jp_set_allocator(ctx))
        call ok("and left", blocks_out == 0)

        call must(jp_radix_sort(ctx, ints(numbers), JP_NONE(), ints(out), JP_NONE(), n))
        call ok("options may be left out", all(out == [1, 3, 7, 9]))
        call must(jp_radix_sort(ctx, ints(numbers), JP_NONE(), ints(out), JP_NONE(), n, &
            jp_radix_options(descending=.true., end_bit=3)))
        call ok("or given by name", all(out == [7, 3, 9, 1]))
    end subroutine

    subroutine own_kernel()
        type(jp_kernel) :: kernel
        kernel = jp_kernel("fill", "void fill(jp_view in, T *out, jp_op f) { " // &
            "out[threadIdx.x] = f(in[threadIdx.x], static_cast<T>(BIG / 1000000000 + SMALL)); }", jp_dim(n), &
            [jp_definition("T", JP_I32()), jp_definition("BIG", 5000000000_c_int64_t), jp_definition("SMALL", 1)], &
            cplusplus=.true.)
        call must(jp_launch(ctx, kernel, jp_dim(1), [jp_input(ints(numbers), n), jp_pointer(c_loc(out), JP_I32()), &
            jp_operator(times(10), JP_I32(), [JP_I32(), JP_I32()])]))
        call ok("a kernel gets its definitions and arguments", all(out == [36, 96, 16, 76]))
    end subroutine
end program

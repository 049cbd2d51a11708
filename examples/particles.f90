! Bins particles into the cells of a grid, as a particle code does before it looks for neighbours: they are
! sorted by cell, and each cell learns where its own start. Runs on the best device, and checks the result.
!
!     gfortran -o particles particles.f90 $(pkg-config --cflags --libs jitprim-fortran)
program particles
    use, intrinsic :: iso_c_binding
    use jitprim
    implicit none

    type, bind(C) :: particle
        real(c_float) :: x(3)
        integer(c_int) :: id
    end type

    integer(c_size_t), parameter :: n = 20000, side = 16, cells = side**3
    type(particle) :: unsorted(n), sorted(n)
    integer(c_int) :: starts(cells + 1) ! cell c has sorted(starts(c) + 1 : starts(c + 1))
    type(jp_context) :: ctx
    integer :: i

    do i = 1, n
        call random_number(unsorted(i)%x)
        unsorted(i)%id = i
    end do

    call check(jp_context_create(ctx))
    call bin_on_device()
    call check_on_host()
    print '(i0, " particles in ", i0, " cells on ", a, ": each is in its cell")', n, cells, jp_device_name(ctx)
    call jp_context_destroy(ctx)

contains

    subroutine bin_on_device()
        integer(c_int), target :: cells_a_side
        type(c_ptr) :: device_particles, device_cells, device_starts
        type(jp_type) :: particle_type
        type(jp_op) :: cell_of
        type(jp_view) :: items, sorted_cells

        call check(jp_malloc(ctx, device_particles, c_sizeof(unsorted)))
        call check(jp_malloc(ctx, device_cells, n * c_sizeof(0_c_int)))
        call check(jp_malloc(ctx, device_starts, c_sizeof(starts)))
        call check(jp_upload(ctx, device_particles, unsorted, c_sizeof(unsorted)))

        ! Types and operators are C. The grid's size is state, so another size would compile nothing.
        particle_type = jp_struct("particle", "float x[3]; int id;", c_sizeof(unsorted(1)), align=4)
        cells_a_side = side
        cell_of = jp_bind(jp_expr("1 + (int)(a.x[0] * s) + s * ((int)(a.x[1] * s) + s * (int)(a.x[2] * s))"), &
            c_loc(cells_a_side), JP_I32())

        items = jp_array(device_particles, particle_type)
        sorted_cells = jp_array(device_cells, JP_I32())
        call check(jp_sort_pairs(ctx, jp_map(items, cell_of, JP_I32()), items, sorted_cells, items, n, JP_LESS()))
        call check(jp_lower_bound(ctx, sorted_cells, jp_counting(1, JP_I32()), jp_array(device_starts, JP_I32()), &
            n, cells + 1, JP_LESS()))

        call check(jp_download(ctx, sorted, device_particles, c_sizeof(sorted)))
        call check(jp_download(ctx, starts, device_starts, c_sizeof(starts)))
        call check(jp_free(ctx, device_starts))
        call check(jp_free(ctx, device_cells))
        call check(jp_free(ctx, device_particles))
    end subroutine

    ! The sort is stable, so a cell's particles keep their order.
    subroutine check_on_host()
        integer(c_int) :: last(cells)
        integer(c_size_t) :: cell
        integer :: p
        last = starts(:cells)
        do p = 1, n
            cell = 1 + sum(int(unsorted(p)%x * side) * [1_c_size_t, side, side**2])
            last(cell) = last(cell) + 1
            if (last(cell) < 1 .or. last(cell) > n) error stop "a cell lies outside the particles"
            if (sorted(last(cell))%id /= p) error stop "a particle is out of place"
        end do
        if (any(last /= starts(2:))) error stop "a cell has the wrong size"
    end subroutine

    subroutine check(status)
        integer(c_int), intent(in) :: status
        if (status /= JP_OK) error stop jp_last_error()
    end subroutine
end program

typedef long jmp_buf[25];
int setjmp();
void longjmp();

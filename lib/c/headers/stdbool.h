#define bool _Bool
#define false 0
#define true 1
#define __bool_true_false_are_defined 1

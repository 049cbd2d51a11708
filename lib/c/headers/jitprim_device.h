/* A kernel has jitprim's toolkit whether or not it includes this. */

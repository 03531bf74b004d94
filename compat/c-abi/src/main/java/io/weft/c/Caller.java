package io.weft.c;

/** The thread of the program that has made a call. Another may carry it out, if the caller's stack is small. */
public record Caller(long thread) {}

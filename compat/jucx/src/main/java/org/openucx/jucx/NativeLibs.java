package org.openucx.jucx;

/** Loads UCX's libraries in JUCX. Weft has none. */
public class NativeLibs {
    /** Makes an object that has no use. */
    public NativeLibs() {}

    /** Does nothing. */
    public static void load() {}
}

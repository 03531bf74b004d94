package io.weft.cli.hosts;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A kind of object in a host, from the largest to the smallest. */
public enum Level {
    NODE,
    SOCKET,
    NUMA,
    L3CACHE,
    L2CACHE,
    L1CACHE,
    CORE,
    HWTHREAD;

    static final String NAMES = "node, socket, numa, l3cache, l2cache, l1cache, core or hwthread";

    /** Knows the names of Open MPI and of Hydra. */
    static @Nullable Level named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "node", "board", "machine" -> NODE;
            case "socket", "package" -> SOCKET;
            case "numa" -> NUMA;
            case "l3cache", "l3", "l3dcache", "l3ucache" -> L3CACHE;
            case "l2cache", "l2", "l2dcache", "l2ucache" -> L2CACHE;
            case "l1cache", "l1", "l1dcache", "l1icache", "l1ucache" -> L1CACHE;
            case "core" -> CORE;
            case "hwthread", "hwt" -> HWTHREAD;
            default -> null;
        };
    }

    String title() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package io.weft.cli.program;

import java.nio.file.Path;

/** The folder of the archive or of the checkout, which {@code bin/weft} names in a property. */
public final class Installation {
    private Installation() {}

    public static Path file(String folder, String name) {
        return Path.of(System.getProperty("io.weft.home", ""), folder, name);
    }
}

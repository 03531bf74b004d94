package io.weft.internal.util;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** Facts about the machine that this process runs on. */
public final class Machine {
    private static final Path KERNEL_NAME = Path.of("/proc/sys/kernel/hostname");

    private Machine() {}

    /** Asks the kernel where it can, since the JDK looks the name up in DNS, which may take long or fail. */
    public static String name() {
        try {
            return Files.isReadable(KERNEL_NAME)
                    ? Files.readString(KERNEL_NAME).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "localhost";
        }
    }

    /** Returns a text that processes have in common if they reach each other over loopback: one boot, and one network namespace. */
    public static String networkIdentity() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
        } catch (IOException notLinux) {
            return name();
        }
    }

    public static boolean isPosix() {
        return FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
    }

    /** Tells whether a process of this user is running. One that has ended and only awaits its parent is not. */
    public static boolean isAlive(long pid) {
        return Files.isReadable(KERNEL_NAME)
                ? !Files.notExists(Path.of("/proc/" + pid + "/root"))
                : ProcessHandle.of(pid).isPresent();
    }
}

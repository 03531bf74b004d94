package io.weft.internal.monitor.client;

import java.util.ArrayList;
import java.util.List;

/**
 * A thread's stack without the frames of Weft and the JDK. It only labels reports, and never decides one.
 *
 * @param call the call of Weft that the program made, or the empty string
 * @param frames the program's frames, the innermost first
 */
public record CallSite(String call, List<String> frames) {
    private static final int MOST_FRAMES = 12;
    private static final List<String> OWN_PACKAGES = List.of(
            "mpi.",
            "io.weft.c.",
            "io.weft.internal.",
            "io.weft.memory.",
            "io.weft.messaging.",
            "io.weft.mpi.",
            "io.weft.shmem.");

    private static final List<String> JDK_PACKAGES = List.of("java.", "jdk.", "sun.");

    public static CallSite of(List<StackTraceElement> stack) {
        String call = "";
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (OWN_PACKAGES.stream().anyMatch(type::startsWith)) {
                boolean named = !frame.getMethodName().startsWith("lambda$")
                        && !type.startsWith("io.weft.internal.bootstrap.")
                        && !type.contains("$$");
                call = frames.isEmpty() && named ? frame.getMethodName() : call;
            } else if (JDK_PACKAGES.stream().noneMatch(type::startsWith)
                    && !type.contains("$$")
                    && frames.size() < MOST_FRAMES) {
                frames.add(
                        new StackTraceElement(type, frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
                                .toString());
            }
        }
        return new CallSite(call, frames);
    }
}

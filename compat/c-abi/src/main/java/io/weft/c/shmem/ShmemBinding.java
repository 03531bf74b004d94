package io.weft.c.shmem;

import io.weft.c.Binding;
import io.weft.c.Signature;
import java.io.IOException;
import java.util.List;

/** Describes the rows of the table that Java carries out. {@link Routines} writes the routines that call them. */
public final class ShmemBinding implements Binding {
    private static final String INTERNAL = "static ";

    static boolean isInJava(Signature row) {
        return row.owner().endsWith("Calls");
    }

    static boolean isInternal(Signature row) {
        return row.result().startsWith(INTERNAL);
    }

    @Override
    public List<Signature> functions() throws IOException {
        return Signature.read(ShmemBinding.class).stream()
                .filter(ShmemBinding::isInJava)
                .map(row -> new Signature(
                        "shmem_" + row.name(),
                        row.result().replace(INTERNAL, ""),
                        row.parameters(),
                        row.owner(),
                        row.method()))
                .toList();
    }

    @Override
    public String header() {
        return "upcalls.h";
    }

    @Override
    public String failure(Signature function) {
        return "RoutineFailure.endJob(\"" + function.name() + "\", e)";
    }

    @Override
    public String prefix() {
        return "weft_";
    }

    @Override
    public boolean isExported() {
        return false;
    }
}

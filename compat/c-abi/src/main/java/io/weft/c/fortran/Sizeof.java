package io.weft.c.fortran;

import java.util.ArrayList;
import java.util.List;

/**
 * One specific procedure of {@code MPI_SIZEOF} in {@code mpif.h}. That file must be valid Fortran 95, which has no argument of any
 * type and rank, as the modules use.
 */
record Sizeof(String prefix, String type, int kind, boolean isArray) {
    static List<Sizeof> all(String prefix) {
        List<Sizeof> all = new ArrayList<>();
        for (boolean isArray : List.of(false, true)) {
            all.add(new Sizeof(prefix, "CHARACTER", 1, isArray));
            all.add(new Sizeof(prefix, "LOGICAL", Integer.BYTES, isArray));
            for (int kind : List.of(Byte.BYTES, Short.BYTES, Integer.BYTES, Long.BYTES)) {
                all.add(new Sizeof(prefix, "INTEGER", kind, isArray));
            }
            for (int kind : List.of(Float.BYTES, Double.BYTES)) {
                all.add(new Sizeof(prefix, "REAL", kind, isArray));
                all.add(new Sizeof(prefix, "COMPLEX", kind, isArray));
            }
        }
        return all;
    }

    String declaration() {
        return """
                SUBROUTINE %s(X, SIZE, IERROR)
                %s(KIND=%d) X%s
                INTEGER(4) SIZE, IERROR
                END SUBROUTINE
                """.formatted(name(), type, kind, isArray ? "(*)" : "");
    }

    String entryPoint() {
        return """
                EXPORT void %s(void *x, int *size, int *ierror) {
                    *size = %d;
                    *ierror = MPI_SUCCESS;
                }
                """.formatted(Procedure.symbol(name()), type.equals("COMPLEX") ? 2 * kind : kind);
    }

    private String name() {
        return prefix + "MPI_SIZEOF_" + type + kind + (isArray ? "_ARRAY" : "");
    }
}

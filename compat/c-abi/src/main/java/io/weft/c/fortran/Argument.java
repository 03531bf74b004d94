package io.weft.c.fortran;

/**
 * A parameter of a C function as Fortran passes it.
 *
 * @param name the standard's name, which a call may use as a keyword
 * @param classic its declaration in the module {@code mpi}, with {@code %s} for the name; empty if Fortran does not have it
 * @param f08 the same in {@code mpi_f08}
 * @param pointee the C type that the entry point gets a pointer to
 * @param before C statements that precede the call
 * @param passed the C expression that the function gets
 * @param after C statements that follow the call, which may read its {@code code}
 */
record Argument(String name, String classic, String f08, String pointee, String before, String passed, String after) {
    /** Returns an argument that is declared alike in both modules, and whose address C gets. */
    static Argument of(String name, String declaration, String pointee) {
        return new Argument(name, declaration, declaration, pointee, "", name, "");
    }

    /** Returns a parameter that only C has. */
    static Argument absent(String passed) {
        return new Argument("", "", "", "", "", passed, "");
    }

    Argument inF08(String declaration) {
        return new Argument(name, classic, declaration, pointee, before, passed, after);
    }

    /** In this and the next three, {@code $} stands for the name. */
    Argument passing(String expression) {
        return new Argument(name, classic, f08, pointee, before, named(expression), after);
    }

    /** Passes a variable {@code c_$} of the given type and value. */
    Argument converted(String type, String value) {
        return before(type + " c_$ = " + value + ";").passing("c_$");
    }

    Argument before(String statement) {
        return new Argument(name, classic, f08, pointee, before + named(statement) + "\n", passed, after);
    }

    Argument after(String statement) {
        return new Argument(name, classic, f08, pointee, before, passed, after + named(statement) + "\n");
    }

    boolean isInFortran() {
        return !classic.isEmpty();
    }

    /** Tells whether the compiler adds its length to the end of the call. */
    boolean isString() {
        return pointee.equals("char");
    }

    private String named(String code) {
        return code.replace("$", name);
    }
}

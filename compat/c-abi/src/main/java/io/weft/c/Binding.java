package io.weft.c;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What {@link Sources} needs to know of one C library. Its class lies in one package with the table {@code functions.txt} and the
 * classes that carry out the functions, and is public with a public constructor.
 */
public interface Binding {
    /** Returns the header that declares the types of the table, as it is included. */
    String header();

    /** Returns a Java expression for what a function returns after a {@code Throwable e}. No exception may reach C. */
    String failure(Signature function);

    default List<Signature> functions() throws IOException {
        return Signature.read(getClass());
    }

    /** Returns what precedes a function's name in its definition. */
    default String prefix() {
        return "";
    }

    /** Tells whether each function also has a weak name without the prefix. */
    default boolean isProfiled() {
        return false;
    }

    /** Tells whether programs call the functions, and not only the library's own C code. */
    default boolean isExported() {
        return true;
    }

    /** Makes the header from its template, in which a line {@code @FUNCTIONS@} stands for the prototypes. */
    default String fill(String template, List<Signature> functions) {
        String prototypes = (isProfiled() ? List.of("", prefix()) : List.of(prefix()))
                .stream()
                        .flatMap(prefix -> functions.stream().map(function -> function.prototype(prefix) + ";\n"))
                        .collect(Collectors.joining());
        return template.replace("@FUNCTIONS@\n", prototypes);
    }

    default WrapperGenerator wrapper(Signature function) {
        return new WrapperGenerator(this, function);
    }
}

package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Names a value that a library keeps on a communicator or a window. Keys are told apart by identity.
 *
 * @param <T> the value
 */
public final class AttributeKey<T> {
    final Function<? super T, Optional<T>> copier;
    final Consumer<? super T> disposer;

    /** Makes a key whose value does not pass to a duplicate, and needs no disposal. */
    public AttributeKey() {
        this(_ -> Optional.empty(), _ -> {});
    }

    /**
     * Makes a key.
     *
     * @param copier gives the value for a duplicate, if that is to have one
     * @param disposer is called when a value is replaced or removed, or its holder is closed
     */
    public AttributeKey(Function<? super T, Optional<T>> copier, Consumer<? super T> disposer) {
        this.copier = requireNonNull(copier);
        this.disposer = requireNonNull(disposer);
    }
}

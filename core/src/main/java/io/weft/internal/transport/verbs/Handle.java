package io.weft.internal.transport.verbs;

import io.weft.internal.os.Library;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A pointer to something that a library has made. It is never passed on once it is freed. */
public final class Handle {
    private final Device device;
    private final Library library;
    private final String destructor;
    private long address;

    Handle(Device device, Library library, long address, String destructor) {
        this.device = device;
        this.library = library;
        this.address = address;
        this.destructor = destructor;
    }

    long address() {
        if (address == 0) {
            throw new IllegalStateException("it is used after " + destructor);
        }
        return address;
    }

    public void close() {
        if (address != 0) {
            long freed = address;
            address = 0;
            device.forget(this);
            try {
                library.tell(destructor, freed);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}

package io.weft.internal.transport;

import java.io.IOException;

/** A transport is absent because the machine or the settings give it nothing to run on. That needs no notice. */
public final class NoDeviceException extends IOException {
    private static final long serialVersionUID = 1L;

    public NoDeviceException(String message) {
        super(message);
    }
}

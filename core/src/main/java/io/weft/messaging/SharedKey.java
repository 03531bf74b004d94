package io.weft.messaging;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.util.Secret;

/**
 * A key that a listener requires of its clients. Each side proves that it holds the key without sending it. What follows
 * is encrypted only if both have the setting {@code encrypt=on}, with keys that are derived from this one.
 */
public final class SharedKey {
    /** The publicly known key that is used when the program gives none. */
    static final SharedKey NONE = new SharedKey(new byte[1]);

    private static final int SHORTEST = 16;

    final Secret secret;

    private SharedKey(byte[] key) {
        this.secret = Secret.of(key);
    }

    /** Makes a key of at least 16 bytes. They should be random, since an overheard proof lets anyone test guesses. */
    public static SharedKey of(byte[] key) {
        if (key.length < SHORTEST) {
            throw new WeftException(
                    ErrorClass.ARGUMENT, "a key of " + key.length + " bytes; it must have at least " + SHORTEST);
        }
        return new SharedKey(key);
    }

    /** Makes a random key. */
    public static SharedKey random() {
        return new SharedKey(Secret.random().bytes());
    }

    /** Returns a copy of the key's bytes, to pass them to those who may share it. */
    public byte[] bytes() {
        return secret.bytes();
    }
}

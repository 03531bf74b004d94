package io.weft.internal.util;

import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A shared key, such as that of a job. Peers prove to each other that they hold it without sending it. */
public final class Secret {
    public static final int NONCE_BYTES = 16;
    public static final int PROOF_BYTES = 32;
    private static final int KEY_BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";

    private final byte[] key;

    /** {@link Tls} derives it at its first use. */
    volatile @Nullable SSLContext tlsContext;

    private Secret(byte[] key) {
        this.key = key;
    }

    public static Secret random() {
        return new Secret(randomBytes(KEY_BYTES));
    }

    /** The key must not be empty. */
    public static Secret of(byte[] key) {
        return new Secret(key.clone());
    }

    /** Reads the bytes of a random secret. */
    public static Secret read(DataInput in) throws IOException {
        byte[] key = new byte[KEY_BYTES];
        in.readFully(key);
        return new Secret(key);
    }

    public byte[] bytes() {
        return key.clone();
    }

    /** Returns a number that nobody can guess. */
    public static long randomLong() {
        return ByteBuffer.wrap(randomBytes(Long.BYTES)).getLong();
    }

    public static Secret fromHex(String hex) {
        return new Secret(HexFormat.of().parseHex(hex));
    }

    public String toHex() {
        return HexFormat.of().formatHex(key);
    }

    public static byte[] nonce() {
        return randomBytes(NONCE_BYTES);
    }

    /** Signs a challenge and a statement. A proof cannot be replayed, since the other side chose the challenge. */
    public byte[] prove(byte[] challenge, byte[] statement) {
        Mac mac = newMac();
        mac.update(challenge);
        return mac.doFinal(statement);
    }

    public Mac newMac() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    public boolean verify(byte[] challenge, byte[] statement, byte[] proof) {
        return MessageDigest.isEqual(prove(challenge, statement), proof);
    }

    private static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}

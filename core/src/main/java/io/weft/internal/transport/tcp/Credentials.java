package io.weft.internal.transport.tcp;

import io.weft.internal.util.Secret;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * How one side opens a connection.
 *
 * @param secret what both sides prove
 * @param tls makes this side's engine, or is null for a connection that is not encrypted
 */
record Credentials(Secret secret, @Nullable Supplier<SSLEngine> tls) {}

package io.weft.internal.util;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import javax.security.auth.x500.X500Principal;
import org.jspecify.annotations.Nullable;

/**
 * Sets up TLS 1.3. The JDK has no pre-shared keys, so the holders of a {@link Secret} derive one Ed25519 key pair from it, and each side
 * accepts only that key. The keys of a connection are still its own, so a secret that leaks later opens no recorded traffic.
 */
public final class Tls {
    private static final String PROTOCOL = "TLSv1.3";
    private static final String ALGORITHM = "Ed25519";

    // The tags of DER, and the object identifier of Ed25519 from RFC 8410.
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT_IDENTIFIER = 0x06;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int ONE_LENGTH_BYTE = 0x81;
    private static final String ED25519 = "2b6570";

    private Tls() {}

    /** Returns the context of a secret's holders. A server has to require the client's certificate, as {@link #secure} does. */
    public static SSLContext contextOf(Secret secret) {
        SSLContext context = secret.tlsContext;
        if (context == null) {
            context = derive(secret);
            secret.tlsContext = context;
        }
        return context;
    }

    /** Wraps a connected socket, and makes the handshake in which both sides prove the secret. Closing the result closes the socket. */
    public static SSLSocket secure(Socket socket, Secret secret, boolean client) throws IOException {
        SSLSocket secured = (SSLSocket) contextOf(secret).getSocketFactory().createSocket(socket, null, 0, true);
        secured.setUseClientMode(client);
        secured.setEnabledProtocols(new String[] {PROTOCOL});
        secured.setNeedClientAuth(true);
        secured.startHandshake();
        return secured;
    }

    /** Makes one side of a connection in which both prove the secret. */
    public static SSLEngine engineOf(Secret secret, boolean client) {
        SSLParameters parameters = new SSLParameters();
        parameters.setNeedClientAuth(true);
        return configured(contextOf(secret).createSSLEngine(), client, parameters);
    }

    /** Makes a listener's side from the program's own context. */
    public static SSLEngine serverEngine(SSLContext context, SSLParameters parameters) {
        return configured(context.createSSLEngine(), false, parameters);
    }

    /** Makes a client's side, which requires that the listener's certificate names the host. */
    public static SSLEngine clientEngine(SSLContext context, InetSocketAddress server) {
        SSLParameters parameters = new SSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        return configured(context.createSSLEngine(server.getHostString(), server.getPort()), true, parameters);
    }

    private static SSLEngine configured(SSLEngine engine, boolean client, SSLParameters parameters) {
        engine.setUseClientMode(client);
        engine.setSSLParameters(parameters);
        engine.setEnabledProtocols(new String[] {PROTOCOL});
        return engine;
    }

    private static SSLContext derive(Secret secret) {
        try {
            // A proof on the wire signs more bytes than this, so none can be the seed.
            byte[] seed = secret.prove(new byte[0], "tls key".getBytes(US_ASCII));
            KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM, "SunEC");
            generator.initialize(NamedParameterSpec.ED25519, new FixedSeed(seed));
            KeyPair pair = generator.generateKeyPair();
            Identity identity = new Identity(pair.getPrivate(), certificateOf(pair));
            SSLContext context = SSLContext.getInstance(PROTOCOL);
            context.init(new KeyManager[] {identity}, new TrustManager[] {identity}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JDK lacks " + PROTOCOL + " or " + ALGORITHM + ": " + e, e);
        }
    }

    /** Writes a self-signed certificate of version 1, as in RFC 5280. The JDK exports no way to make one. */
    private static X509Certificate certificateOf(KeyPair pair) throws GeneralSecurityException {
        byte[] algorithm = der(SEQUENCE, der(OBJECT_IDENTIFIER, HexFormat.of().parseHex(ED25519)));
        byte[] name = new X500Principal("CN=weft").getEncoded();
        byte[] validity = der(
                SEQUENCE,
                der(UTC_TIME, "700101000000Z".getBytes(US_ASCII)),
                der(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
        byte[] serialNumber = der(INTEGER, new byte[] {1});
        byte[] body = der(
                SEQUENCE,
                serialNumber,
                algorithm,
                name,
                validity,
                name,
                pair.getPublic().getEncoded());
        Signature signer = Signature.getInstance(ALGORITHM);
        signer.initSign(pair.getPrivate());
        signer.update(body);
        byte[] whole = der(SEQUENCE, body, algorithm, der(BIT_STRING, new byte[1], signer.sign()));
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(whole));
    }

    /** The parts have fewer than 256 bytes together. */
    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > Byte.MAX_VALUE) {
            out.write(ONE_LENGTH_BYTE);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    /** An Ed25519 private key is 32 random bytes, and only a generator gives its public key. */
    private static final class FixedSeed extends SecureRandom {
        private static final long serialVersionUID = 1L;

        private final byte[] seed;

        FixedSeed(byte[] seed) {
            this.seed = seed;
        }

        @Override
        public void nextBytes(byte[] bytes) {
            System.arraycopy(seed, 0, bytes, 0, bytes.length);
        }
    }

    /** The one certificate that a side shows, and the one that it trusts. */
    private static final class Identity extends X509ExtendedKeyManager implements X509TrustManager {
        private static final String ALIAS = "weft";
        private static final String KEY_TYPE = "EdDSA";

        private final PrivateKey key;
        private final X509Certificate certificate;

        Identity(PrivateKey key, X509Certificate certificate) {
            this.key = key;
            this.certificate = certificate;
        }

        private static @Nullable String aliasFor(String... keyTypes) {
            return List.of(keyTypes).contains(KEY_TYPE) ? ALIAS : null;
        }

        @Override
        public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return aliasFor(keyTypes);
        }

        @Override
        public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
            return aliasFor(keyTypes);
        }

        @Override
        public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            return aliasFor(keyType);
        }

        @Override
        public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
            return aliasFor(keyType);
        }

        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return new X509Certificate[] {certificate};
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return key;
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[] {certificate};
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            checkServerTrusted(chain, authType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            if (chain.length != 1 || !certificate.equals(chain[0])) {
                throw new CertificateException("the other side does not hold the secret");
            }
        }
    }
}

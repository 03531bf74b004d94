package io.weft.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.cert.X509Certificate;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TlsTest {
    private final Secret secret = Secret.random();

    @AutoClose
    private final ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    private final FutureTask<Integer> firstByte = new FutureTask<>(() -> {
        try (Socket socket = Tls.secure(server.accept(), secret, false)) {
            return socket.getInputStream().read();
        }
    });

    TlsTest() throws IOException {
        Thread.ofPlatform().daemon().start(firstByte);
    }

    private Socket connect() throws IOException {
        return new Socket(server.getInetAddress(), server.getLocalPort());
    }

    @Test
    void twoHoldersOfASecretAcceptEachOther() throws Exception {
        try (Socket client = Tls.secure(connect(), Secret.of(secret.bytes()), true)) {
            client.getOutputStream().write(42);
            assertThat(firstByte.get()).isEqualTo(42);
        }
    }

    @Test
    void aClientRefusesAServerWithAnotherSecret() throws IOException {
        try (Socket socket = connect()) {
            assertThatThrownBy(() -> Tls.secure(socket, Secret.random(), true))
                    .isInstanceOf(SSLException.class)
                    .hasMessageContaining("does not hold the secret");
        }
    }

    @Test
    void aServerRefusesAClientWithoutACertificate() throws Exception {
        SSLContext careless = SSLContext.getInstance("TLS");
        careless.init(new KeyManager[0], new TrustManager[] {new TrustingAll()}, null);
        try (Socket client = careless.getSocketFactory().createSocket(connect(), null, 0, true)) {
            assertThatThrownBy(client.getInputStream()::read).isInstanceOf(IOException.class);
            assertThatThrownBy(firstByte::get)
                    .isInstanceOf(ExecutionException.class)
                    .hasMessageContaining("certificate");
        }
    }

    private static final class TrustingAll implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}

package io.weft.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weft.WeftException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static Settings of(String variable, String value) {
        return new Settings(Map.of(), Map.of(), Map.of(variable, value));
    }

    @Test
    void aWordBecomesAnEnumOrABoolean() {
        assertThat(of("WEFT_THREADS", "Multiple").get(Setting.THREADS)).isEqualTo(ThreadMode.MULTIPLE);
        assertThat(of("WEFT_FT", "ulfm").get(Setting.FAULT_TOLERANCE)).isTrue();
        assertThat(of("WEFT_SPIN", "never").get(Setting.SPIN)).isFalse();
        assertThatThrownBy(() -> of("WEFT_GATHER_ALGORITHM", "ring")).hasMessageContaining("one of auto, tree, linear");
    }

    @Test
    void aTypedOverrideChangesACopyAndIsShownAsAUserWritesIt() {
        Settings original = of("WEFT_NET_DEVICES", "^eth0,eth1");
        Settings changed =
                original.with(Setting.SPIN, false).with(Setting.RDMA_DEVICES, original.get(Setting.NET_DEVICES));
        assertThat(original.get(Setting.SPIN)).isTrue();
        assertThat(changed.get(Setting.SPIN)).isFalse();
        assertThat(changed.assignment(Setting.SPIN)).isEqualTo("spin=never");
        assertThat(changed.text(Setting.RDMA_DEVICES)).isEqualTo("^eth0,eth1");
    }

    @Test
    void codeWinsOverAPropertyOverWeftOverUcx() {
        Map<String, String> ucx = Map.of("UCX_RNDV_THRESH", "1");
        Map<String, String> both = Map.of("UCX_RNDV_THRESH", "1", "WEFT_RNDV_THRESH", "2");
        Map<String, String> property = Map.of("weft.rndv_thresh", "3");
        assertThat(List.of(
                        new Settings(Map.of(), Map.of(), ucx),
                        new Settings(Map.of(), Map.of(), both),
                        new Settings(Map.of(), property, both),
                        new Settings(Map.of("rndv_thresh", "4"), property, both)))
                .extracting(settings -> settings.get(Setting.RENDEZVOUS_THRESHOLD))
                .containsExactly(1L, 2L, 3L, 4L);
    }

    @ParameterizedTest
    @CsvSource({
        "4096, 4096",
        "64k, 65536",
        "' 8 MiB ', 8388608",
        "1GB, 1073741824",
        "inf, 9223372036854775807",
        "99999999999t, 9223372036854775807"
    })
    void aSizeMayHaveAUnit(String text, long bytes) {
        assertThat(of("WEFT_UNEXPECTED_BUDGET", text).get(Setting.UNEXPECTED_BUDGET))
                .hasValue(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "500ms, 500000000",
        "30s, 30000000000",
        "7, 7000000000",
        "' 5 M ', 300000000000",
        "INF, 9223372036854775807",
        "999999999999m, 9223372036854775807"
    })
    void aTimeIsInSecondsUnlessItHasAUnit(String text, long nanos) {
        assertThat(of("WEFT_PEER_TIMEOUT", text).get(Setting.PEER_TIMEOUT)).isEqualTo(nanos);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 2048, 4_000_000_000L})
    void aWholeNumberKeepsItsSign(long number) {
        assertThat(of("WEFT_MAX_PENDING_CONNECTIONS", Long.toString(number)).get(Setting.MAX_PENDING_CONNECTIONS))
                .isEqualTo(number);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "tcp | tcp",
                "TCP, rdmacm | tcp rdmacm",
                "sockcm,tcp | tcp",
                "* | rdmacm tcp",
                "tcp,* | tcp rdmacm",
                "'' | rdmacm tcp"
            })
    void connectionManagersKeepTheirOrderAndAreListedOnce(String text, String expected) {
        assertThat(of("UCX_SOCKADDR_TLS_PRIORITY", text).get(Setting.MANAGER_PRIORITY))
                .containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "all | local shm tcp",
                "sm,self | shm",
                "MM, tcp | shm tcp",
                "rc_x,ud_x,shm | shm",
                "^tcp | local shm",
                "^sm,ib | local tcp",
                "'' | local shm tcp"
            })
    void ucxTlsSelectsTransports(String text, String expected) {
        TransportSelection selection = of("UCX_TLS", text).get(Setting.TLS);
        assertThat(Stream.of("local", "shm", "tcp").filter(selection::allows)).containsExactly(expected.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({
        "UCX_TLS, tpc",
        "WEFT_RNDV_THRESH, -1",
        "WEFT_IP_ADDRESS, example",
        "WEFT_ALLREDUCE_ALGORITHM, ring",
        "UCX_LOG_LEVEL, loud",
        "WEFT_PEER_TIMEOUT, 0s",
        "WEFT_PEER_TIMEOUT, -1",
        "WEFT_PEER_TIMEOUT, 1.5s",
        "WEFT_HANDSHAKE_TIMEOUT, 3h",
        "WEFT_HANDSHAKE_TIMEOUT, 99999999999999999999s",
        "WEFT_MAX_PENDING_CONNECTIONS, -1",
        "UCX_SOCKADDR_TLS_PRIORITY, ud",
        "UCX_SOCKADDR_TLS_PRIORITY, 'tcp,'",
        "WEFT_OBJECT_FILTER, maxdepth=x"
    })
    void aBadValueIsQuotedWithWhatIsValid(String variable, String value) {
        assertThatThrownBy(() -> of(variable, value))
                .isInstanceOf(WeftException.class)
                .hasMessageStartingWith(variable + "=" + value + " is not valid: it must be ");
    }

    @Test
    void aMisspeltNameIsRefusedWithTheNearest() {
        assertThatThrownBy(() -> of("WEFT_RNDV_TRESH", "1"))
                .hasMessage("there is no setting WEFT_RNDV_TRESH; the nearest is WEFT_RNDV_THRESH");
        assertThatThrownBy(() -> new Settings(Map.of(), Map.of("weft.tsl", "sm"), Map.of()))
                .hasMessageEndingWith("weft.tls");
        assertThatThrownBy(() -> new Settings(Map.of("loglevel", "info"), Map.of(), Map.of()))
                .hasMessageEndingWith("log_level");
    }

    @Test
    void codeCannotSetWhatHoldsForTheWholeJvm() {
        assertThatThrownBy(() -> new Settings(Map.of("linux_calls", "off"), Map.of(), Map.of()))
                .hasMessageEndingWith("use WEFT_LINUX_CALLS");
    }
}

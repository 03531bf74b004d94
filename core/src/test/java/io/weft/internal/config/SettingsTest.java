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
        "WEFT_SOCKADDR_TLS_PRIORITY, ud",
        "WEFT_SOCKADDR_TLS_PRIORITY, 'tcp,'",
        "WEFT_TLS, 'sm,tpc'",
        "UCX_RNDV_THRESH, far:8k",
        "UCX_RNDV_THRESH, intra:8q",
        "UCX_IB_SL, 16",
        "UCX_IB_TRAFFIC_CLASS, high",
        "UCX_IB_PKEY, 0x10000",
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

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "UCX_RNDV_THRESH | intra:8k,inter:64k | 64k",
                "UCX_RNDV_THRESH | 1m,inter:64k | 1m",
                "UCX_RNDV_THRESH | intra:auto,inter:1 | auto",
                "UCX_RNDV_THRESH | +8KBytes | 8k",
                "UCX_RNDV_THRESH | -1 | inf",
                "UCX_TLS | sm,self,rocm_copy,rocm_ipc | sm,self",
                "UCX_TLS | sm,,ud:aux,\\rc_verbs, | sm,rc_verbs",
                "UCX_TLS | ^ugni,ud:aux | all",
                "UCX_NET_DEVICES | ^mlx5_[9-11]:1,,eth0 | ^mlx5_9:1,mlx5_10:1,mlx5_11:1,eth0",
                "UCX_SOCKADDR_TLS_PRIORITY | ud,tcp, | tcp",
                "UCX_SOCKADDR_TLS_PRIORITY | ud | rdmacm,tcp",
                "UCX_IB_GID_INDEX | 3,1 | 3",
                "UCX_IB_SL | INF | auto",
                "UCX_IB_TRAFFIC_CLASS | Auto | auto",
                "UCX_IB_PKEY | 0X7fFf | 32767",
                "UCX_LOG_LEVEL | DIAG | warn",
                "UCX_ATOMIC_MODE | CPU | cpu"
            })
    void aValueThatUcxAcceptsMeansWhatItDoesThere(String variable, String value, String own) {
        Setting<?> setting = Setting.ALL.stream()
                .filter(each -> each.ucxName().equals(variable))
                .findAny()
                .orElseThrow();
        assertThat((Object) of(variable, value).get(setting))
                .isEqualTo(of(setting.variable(), own).get(setting));
    }

    private static List<String> excluded(Settings settings) {
        return Stream.of("shm", "rc", "ud_verbs", "tcp", "ud")
                .filter(name -> !settings.get(Setting.TLS).allows(name))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "^dc | ''",
                "^sysv,srd,ud_x,rc_mlx5 | ''",
                "^posix,sysv | shm",
                "^rc_v,rc_x | rc",
                "^rc | rc",
                "^ib | rc ud_verbs",
                "dc,sysv | ud_verbs tcp ud"
            })
    void aTransportIsExcludedOnlyWithAllThatItStandsFor(String value, String expected) {
        assertThat(String.join(" ", excluded(of("UCX_TLS", value)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"'', tcp", "^cm, tcp", "ob1, rc ud_verbs tcp", "^ucx, rc ud_verbs tcp"})
    void withoutOpenibThereIsRdmaAsLongAsUcxMayBeUsed(String pml, String expected) {
        Settings settings =
                new Settings(Map.of(), Map.of(), Map.of("OMPI_MCA_btl", "^openib,tcp", "OMPI_MCA_pml", pml));
        assertThat(String.join(" ", excluded(settings))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "orte_default_hostfile",
                "prte_default_hostfile",
                "orte_keep_fqdn_hostnames",
                "plm_rsh_args",
                "plm_ssh_args",
                "orte_set_default_slots",
                "rmaps_base_oversubscribe",
                "hwloc_base_binding_policy"
            })
    void aLaunchersParameterIsNotReportedAsIgnored(String name) {
        assertThat(McaParameters.ignored(Map.of("OMPI_MCA_" + name, "1", "OMPI_MCA_coll_hcoll_enable", "0")))
                .containsExactly("coll_hcoll_enable");
    }

    @Test
    void theLaunchAgentKeepsAColonAsAWord() {
        assertThat(of("OMPI_MCA_plm_rsh_agent", "ssh : rsh").get(Setting.LAUNCH_AGENT))
                .hasValue(List.of("ssh", ":", "rsh"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"WEFT", "WEFT_WORKER"})
    void theVariablesOfAKubernetesServiceArePassedOverButNoMisspeltSetting(String service) {
        Map<String, String> injected = Map.of(
                service + "_SERVICE_HOST",
                "127.0.0.1",
                service + "_SERVICE_PORT",
                "80",
                service + "_SERVICE_PORT_HTTP",
                "80",
                service + "_PORT",
                "tcp://127.0.0.1:80",
                service + "_PORT_80_TCP",
                "tcp://127.0.0.1:80",
                service + "_PORT_80_TCP_PROTO",
                "tcp",
                service + "_PORT_53_UDP_PORT",
                "53",
                service + "_PORT_80_TCP_ADDR",
                "127.0.0.1",
                "WEFT_SPIN",
                "never");
        assertThat(new Settings(Map.of(), Map.of(), injected).get(Setting.SPIN)).isFalse();
        assertThatThrownBy(() -> of(service + "_PORT", "5000")).hasMessageStartingWith("there is no setting");
    }

    @Test
    void codeCannotSetWhatHoldsForTheWholeJvm() {
        assertThatThrownBy(() -> new Settings(Map.of("linux_calls", "off"), Map.of(), Map.of()))
                .hasMessageEndingWith("use WEFT_LINUX_CALLS");
    }
}

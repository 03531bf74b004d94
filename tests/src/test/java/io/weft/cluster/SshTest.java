package io.weft.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.weft.testing.Command;
import io.weft.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that Weft's launcher starts on hosts with a real sshd. */
@Tag("extended")
class SshTest {
    @TempDir
    Path folder;

    @BeforeAll
    static void needsTheTestbed() {
        Testbed.require();
    }

    @Test
    void ranksFindTheNetworkThatWorksAndShareMemoryOnAHost() {
        Outcome outcome = Testbed.hosts(
                        "$MPIRUN --host node1:2,node2:2,localhost --map-by node -x UCX_LOG_LEVEL=info $WORK hosts split ordered remote")
                .run();
        assertThat(outcome.succeeded().lines())
                .startsWith("[node1/0, node2/0, login/0, node1/0, node2/0]")
                .endsWith("remote passed on 5");
        assertThat(outcome.errors()).contains("rank 3: reaches rank 0 by shm", "rank 0: reaches rank 1 by tcp");
    }

    @Test
    void aSourceFileThatOnlyTheLauncherHasRunsOnTwoHosts() {
        String hello = Command.ROOT.resolve("examples/ShmemHello.java").toString();
        assertThat(Testbed.hosts("cp '" + hello
                                + "' /run && ${MPIRUN%mpirun}oshrun -n 2 -N 1 --host node1,node2 /run/ShmemHello.java")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("PE 0 of 2", "PE 1 of 2");
    }

    @Test
    void openShmemProgramsInCRunOnTwoHosts() {
        assumeTrue(Boolean.getBoolean("c-abi"), "needs a C compiler");
        String script = """
                cd "$FOLDER" && bin=${MPIRUN%mpirun} &&
                "$bin/oshcc" "$SOURCES/founding-pe.c" -o founding && "$bin/oshrun" -n 2 -N 1 --host node1,node2 ./founding &&
                "$bin/oshcc" "$SOURCES/pes.c" -pthread -o pes && "$bin/oshrun" -n 4 --host node1:2,node2:2 ./pes 2""";
        assertThat(Testbed.hosts(script)
                        .with("FOLDER", folder.toString())
                        .with(
                                "SOURCES",
                                Command.ROOT.resolve("tests/src/test/c").toString())
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder("PE 0 of 2", "PE 1 of 2", "passed on 4");
    }

    @Test
    void wordsAndInputArriveAsTypedThroughATreeOfAgents() throws IOException {
        Files.writeString(
                folder.resolve("hosts"),
                "\uFEFF# cluster\r\nnode1\tslots=1\r\n\r\nnode2:1 # second\r\nnode3 slots = 1");
        Files.writeString(
                folder.resolve("show"),
                "printf '%s|' \"$(hostname)\" \"${SSH_CLIENT%% *}\" \"$V\" \"$@\" \"$(cat)\"; echo");
        String odd = " it's \"$HOME\" `id` \\ * caf\u00e9 ";
        Files.writeString(folder.resolve("odd"), odd);
        assertThat(Testbed.hosts(
                                "$MPIRUN --hostfile hosts --stdin 2 -x \"V=$(cat odd)\" sh show \"$(cat odd)\" '' <odd")
                        .in(folder)
                        .with("WEFT_LAUNCH_FANOUT", "1")
                        .with("LC_ALL", "C.UTF-8")
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrder(
                        String.join("|", "node1", "10.7.0.100", odd, odd, "", "", ""),
                        String.join("|", "node2", "10.7.0.1", odd, odd, "", "", ""),
                        String.join("|", "node3", "10.7.0.2", odd, odd, "", odd, ""));
    }

    @Test
    void aHostThatCannotBeUsedIsNamed() {
        String errors = Testbed.hosts("""
                        WEFT_LAUNCH_TIMEOUT=1s $MPIRUN --host absent true
                        printf '#!/bin/sh\\necho no JDK here >&2; exit 1' >$TESTBED/none
                        printf '#!/bin/sh\\nprintf "\\\\036weft 0.0.1\\\\n"' >$TESTBED/old
                        chmod +x $TESTBED/none $TESTBED/old
                        ssh node2 "mount --bind $TESTBED/none ${MPIRUN%bin/mpirun}libexec/find-jdk"
                        ssh node3 "mount --bind $TESTBED/old ${MPIRUN%mpirun}weft"
                        $MPIRUN --host node1,node2 true
                        $MPIRUN --host node1,node3 true
                        """).run().failedWith(1);
        assertThat(errors)
                .contains(
                        "host absent has not answered within WEFT_LAUNCH_TIMEOUT=1s",
                        "host node2 cannot be used: no JDK here",
                        "host node3 has Weft 0.0.1");
    }

    @Test
    void devicesCanBeNarrowedAndAnAbsentOneIsOneWarningOrAnError() {
        Outcome outcome = Testbed.hosts("""
                        $MPIRUN --host node1,node2 -x UCX_NET_DEVICES=mlx5_0:1,eth0 $WORK split
                        $MPIRUN --host node1,node2 --mca btl_tcp_if_include 10.9.0.0/24 -x WEFT_HANDSHAKE_TIMEOUT=2s $WORK split
                        $MPIRUN --host node1,node2 -x UCX_TLS=rc_x,mm -x UCX_NET_DEVICES=mlx5_0:1 $WORK split
                        """).run();
        assertThat(outcome.output().lines()).containsExactly("split passed on 2");
        assertThat(outcome.failedWith(1))
                .containsOnlyOnce("there is no device mlx5_0:1")
                .contains(
                        "cannot be reached over tcp",
                        "no transport reaches the ranks on other hosts",
                        "rc is absent",
                        "shm is open");
    }

    @Test
    void nothingIsLeftOnAnyHostWhenARankFailsOrTheLauncherIsKilled() {
        Outcome outcome = Testbed.hosts("""
                        leftovers() { for node in node1 node2; do ssh $node 'pgrep -l "java|sleep"; ls /run/tmp /dev/shm | grep weft'; done; }
                        $MPIRUN --host node1,node2 $WORK fail
                        echo "status $?"
                        leftovers
                        mkfifo /run/started
                        $MPIRUN --host node1,node2 sh -c 'echo up; sleep 100' >/run/started &
                        head -2 /run/started
                        kill -KILL $!
                        for try in 1 2 3 4 5 6 7 8 9 10; do [ -z "$(leftovers)" ] || sleep 0.5; done
                        leftovers
                        true
                        """).run();
        assertThat(outcome.succeeded().lines()).containsExactly("status 1", "up", "up");
        assertThat(outcome.errors()).contains("rank 1 threw java.lang.IllegalStateException: on purpose");
    }

    @Test
    void sixteenRanksOverDatagramsOutlastANetworkThatLosesThem() {
        String output = Testbed.hosts("""
                        for node in node1 node2; do
                            ip netns exec $node nft 'add table inet loss; add chain inet loss in { type filter hook input priority 0; };
                                add rule inet loss in meta l4proto udp numgen random mod 100 < 5 counter drop'
                        done
                        $MPIRUN --host node1:8,node2:8 --ranks-per-jvm 4 -x UCX_TLS=ud $WORK split idup ordered
                        ip netns exec node1 nft list table inet loss
                        """).run().succeeded();
        assertThat(output)
                .contains("split passed on 16", "idup passed on 16", "ordered passed on 16")
                .containsPattern("counter packets [1-9]");
    }

    @Test
    void ranksOnAnotherHostMeetTheJobThatTheySpawn() {
        assertThat(Testbed.hosts("$MPIRUN --host node1:2 java io.weft.job.SpawnTest parent")
                        .run()
                        .succeeded())
                .contains("second 1");
    }
}

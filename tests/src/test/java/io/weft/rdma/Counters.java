package io.weft.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.weft.testing.Command;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the guest's device has counted. A message uses up a receive, and an access to remote memory takes only packets. */
record Counters(long packets, long messages) {
    static final int MTU = 1024;

    static Counters during(Runnable action) {
        Counters before = now();
        action.run();
        Counters after = now();
        return new Counters(after.packets - before.packets, after.messages - before.messages);
    }

    static Counters now() {
        Matcher line = Pattern.compile("rcvd_pkts (\\d+).* rdma_recvs (\\d+)", Pattern.DOTALL)
                .matcher(Command.of("/usr/bin/rdma", "statistic", "show", "link", "rxe0/1")
                        .run()
                        .succeeded());
        assertThat(line.find()).isTrue();
        return new Counters(Long.parseLong(line.group(1)), Long.parseLong(line.group(2)));
    }

    /** Returns how often a message has found no receive buffer. */
    static long overruns() {
        return Long.parseLong(Command.of("/usr/bin/cat", "/sys/class/infiniband/rxe0/ports/1/hw_counters/send_rnr_err")
                .run()
                .succeeded()
                .strip());
    }

    /** Names the queue pairs or memory regions that programs have, for {@code qp} or {@code mr}, except for some older ones. */
    static Set<String> resources(String kind, Set<String> older) {
        return Command.of("/usr/bin/rdma", "resource", "show", kind)
                .run()
                .succeeded()
                .lines()
                .filter(line -> line.contains(" pid "))
                .map(line -> line.replaceAll("(?<=(lqpn|mrn) \\d{1,9}) .*", ""))
                .filter(name -> !older.contains(name))
                .collect(Collectors.toSet());
    }
}

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.mpi.Communicator;
import io.weft.mpi.Mpi;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Counts the primes below a limit while workers die: {@code bin/weft run -np 5 --with-ft ulfm examples/TaskFarm.java
 * [LIMIT [RANK...]]}. The ranks that are named crash in their second task. You may also kill any worker's process.
 * Rank 0 gives out the tasks, and must live.
 */
public class TaskFarm {
    private static final int MASTER = 0;
    private static final int TAG = 0;
    private static final int TASKS = 200;
    private static final long STOP = -1;

    private final Communicator world;
    private final long limit;
    private final Deque<Long> open =
            new ArrayDeque<>(LongStream.range(0, TASKS).boxed().toList());
    private final Deque<Integer> idle = new ArrayDeque<>();
    private final Map<Integer, Long> lent = new HashMap<>();
    private long primes;

    private TaskFarm(Communicator world, long limit) {
        this.world = world;
        this.limit = limit;
    }

    public static void main(String[] args) {
        long limit = args.length > 0 ? Long.parseLong(args[0]) : 20_000_000;
        try (Mpi mpi = Mpi.init()) {
            TaskFarm farm = new TaskFarm(mpi.world(), limit);
            String rank = Integer.toString(mpi.world().rank());
            if (mpi.world().rank() == MASTER) {
                farm.lead();
            } else {
                farm.work(Arrays.stream(args).skip(1).anyMatch(rank::equals));
            }
        }
    }

    private void work(boolean doomed) {
        System.out.println("rank " + world.rank() + " is process "
                + ProcessHandle.current().pid());
        long[] task = new long[1];
        for (int done = 0; ; done++) {
            world.receive(task, MASTER, TAG);
            if (task[0] == STOP) {
                return;
            } else if (doomed && done == 1) {
                world.mpi().crash();
            }
            world.send(new long[] {count(task[0])}, MASTER, TAG);
        }
    }

    private void lead() {
        for (int worker = 1; worker < world.size(); worker++) {
            idle.add(worker);
        }
        while (!open.isEmpty() || !lent.isEmpty()) {
            if (!open.isEmpty() && !idle.isEmpty()) {
                lent.put(idle.element(), open.element());
                survive(() -> world.send(new long[] {open.remove()}, idle.remove(), TAG));
            } else if (lent.isEmpty()) {
                primes += count(open.remove());
            } else {
                survive(this::collect);
            }
        }
        for (int worker : idle.toArray(Integer[]::new)) {
            survive(() -> world.send(new long[] {STOP}, worker, TAG));
        }
        System.out.println(primes + " primes below " + limit + "; workers lost: "
                + world.failedRanks().size());
    }

    /** A worker may have answered just before it died, and its task is then given out again all the same. */
    private void collect() {
        long[] found = new long[1];
        int worker = world.receive(found, Mpi.ANY_SOURCE, TAG).source();
        if (lent.remove(worker) != null) {
            primes += found[0];
            idle.add(worker);
        }
    }

    /** Makes a call, and if a death fails it, takes back the tasks of the dead. */
    private void survive(Runnable call) {
        try {
            call.run();
        } catch (WeftException e) {
            if (e.errorClass() != ErrorClass.PEER_FAILED) {
                throw e;
            }
            int dead = world.acknowledgeFailures(world.size());
            for (int i = 0; i < dead; i++) {
                Integer worker = world.failedRanks().translate(i, world.group()).orElseThrow();
                idle.remove(worker);
                if (lent.containsKey(worker)) {
                    open.add(lent.remove(worker));
                }
            }
        }
    }

    private long count(long task) {
        return LongStream.range(limit * task / TASKS, limit * (task + 1) / TASKS)
                .filter(TaskFarm::isPrime)
                .count();
    }

    private static boolean isPrime(long number) {
        for (long divisor = 2; divisor * divisor <= number; divisor += divisor == 2 ? 1 : 2) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return number >= 2;
    }
}

import io.weft.memory.Buf;
import io.weft.memory.Op;
import io.weft.shmem.Shmem;
import io.weft.shmem.SymmetricLongs;

/** The Java side of the comparison of OpenSHMEM, from heap arrays; shmem-peer.c is the same program in C. */
final class ShmemApi extends Timing {
    private final Shmem shmem;
    private long done;

    private ShmemApi(Shmem shmem) {
        super(shmem.pe(), shmem.size());
        this.shmem = shmem;
    }

    public static void main(String[] args) throws Exception {
        try (Shmem shmem = Shmem.init()) {
            new ShmemApi(shmem).measureAll(args);
        }
    }

    @Override
    void measure(String name, String kind, int bytes) throws Exception {
        long[] local = new long[Math.max(1, bytes / Long.BYTES)];
        SymmetricLongs remote = shmem.allocateLongs(local.length);
        done = 0;
        Loop loop = switch (kind) {
            case "put" ->
                local.length == 1 ? rounds -> putOne(remote, rounds) : rounds -> putBlock(remote, local, rounds);
            case "get" -> rounds -> getOne(remote, rounds);
            case "fetchadd" -> rounds -> fetchAdd(remote, rounds);
            default -> this::barrier;
        };
        report(name, loop, 1);
        require(rank != 0 || remote.get(local.length - 1, 1) == done, name);
        remote.close();
    }

    private void putOne(SymmetricLongs remote, int rounds) {
        for (int i = 0; i < rounds && rank == 0; i++) {
            remote.put(0, ++done, 1);
            shmem.quiet();
        }
    }

    private void putBlock(SymmetricLongs remote, long[] local, int rounds) {
        for (int i = 0; i < rounds && rank == 0; i++) {
            local[local.length - 1] = ++done;
            remote.put(Buf.of(local), 0, 1);
            shmem.quiet();
        }
    }

    private void getOne(SymmetricLongs remote, int rounds) {
        for (int i = 0; i < rounds && rank == 0; i++) {
            done += remote.get(0, 1);
        }
    }

    private void fetchAdd(SymmetricLongs remote, int rounds) {
        for (int i = 0; i < rounds && rank == 0; i++) {
            done = remote.getAndAdd(0, 1, 1) + 1;
        }
    }

    @Override
    void barrier(int rounds) {
        for (int i = 0; i < rounds; i++) {
            shmem.barrier();
        }
    }

    @Override
    double largest(double value) {
        return shmem.world().allReduce(value, Op.MAX);
    }
}

import io.weft.mpi.*;
import java.util.stream.*;

/**
 * Moves particles around a ring of length 1, and prints where they end: {@code bin/weft run -np 4 examples/Particles.java COUNT STEPS}.
 * Each rank owns an arc of the ring, and after each step gets the particles that are on it.
 */
class Particles {
    record Particle(long id, double x, double speed) {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Communicator world = mpi.world();
            LongStream ids = Blocks.even(Long.parseLong(args[0]), world.size()).indices(world.rank());
            Stream<Particle> own = ids.mapToObj(id -> new Particle(id, id * 0.618 % 1, (id % 7 - 3) / 100.0));
            for (int step = 0; step < Integer.parseInt(args[1]); step++) {
                Particle[] moved = own.map(p -> new Particle(p.id, (p.x + p.speed + 1) % 1, p.speed))
                        .toArray(Particle[]::new);
                own = Stream.of(world.redistribute(moved, i -> (int) (moved[i].x * world.size())));
            }
            Stream.of(world.gatherArrays(own.toArray(Particle[]::new), 0)).forEach(p -> IO.println(p.id + " " + p.x));
        }
    }
}

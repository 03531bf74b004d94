package io.weft.internal.tag;

import io.weft.ErrorClass;
import io.weft.internal.config.Settings;
import io.weft.internal.progress.Completion;
import io.weft.internal.progress.Condition;
import io.weft.internal.transport.PeerPolicy;
import io.weft.internal.transport.local.LocalRegistry;
import io.weft.internal.util.Secret;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Engines that know each other's addresses, all driven by the test's own thread. */
public final class Engines implements PeerDirectory, AutoCloseable {
    private final Secret secret = Secret.random();
    private final LocalRegistry registry = new LocalRegistry(8);
    private final List<TagEngine> engines = new ArrayList<>();
    private final Map<Long, Consumer<byte[]>> edits = new HashMap<>();

    public TagEngine add(Map<String, String> settings) {
        return add(secret, settings);
    }

    public TagEngine add(Secret held, Map<String, String> settings) {
        TagEngine.Identity identity = new TagEngine.Identity(engines.size(), PeerPolicy.RANK, 1, 1, held, registry);
        engines.add(new TagEngine(identity, this, new Settings(settings, Map.of(), Map.of())));
        return engines.getLast();
    }

    public void closeLast() {
        engines.removeLast().close(() -> {});
    }

    /** Has an engine's address changed before the others get it. */
    public void redirect(long peer, Consumer<byte[]> edit) {
        edits.put(peer, edit);
    }

    public void driveUntil(Condition condition) throws InterruptedException {
        while (!condition.isMet()) {
            engines.forEach(engine -> engine.progress().drain());
            Thread.sleep(1);
        }
    }

    @Override
    public byte[] addressOf(long peer) {
        byte[] address = engines.get((int) peer).address();
        edits.getOrDefault(peer, _ -> {}).accept(address);
        return address;
    }

    @Override
    public String nameOf(long peer) {
        return "engine " + peer;
    }

    @Override
    public void close() {
        for (TagEngine engine : engines) {
            engine.progress().abort(new Completion.Failure(ErrorClass.ABORTED, "the test is over"));
            engine.close(() -> {});
        }
    }
}

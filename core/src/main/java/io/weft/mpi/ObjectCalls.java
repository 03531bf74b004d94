package io.weft.mpi;

import static java.util.Objects.requireNonNull;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.datatype.GrowingStorage;
import io.weft.internal.tag.Envelope;
import io.weft.memory.Buf;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The calls of a {@link Communicator} that make what they return: objects, and arrays sized by the message. */
final class ObjectCalls {

    /** As a length: the rank could not serialize its object, and is about to throw. */
    private static final long FAILED = -1;

    private final Communicator comm;
    private final CommunicatorState state;
    private final RankState caller;

    ObjectCalls(Communicator comm) {
        this.comm = comm;
        this.state = comm.state;
        this.caller = comm.state.caller;
    }

    <T> T receiveObject(Class<T> type, int source, int tag) {
        ClaimedMessage found = claimUnless(
                source,
                tag,
                message -> message.signature() == Signatures.OBJECT
                        ? null
                        : "receiveObject found " + caller.outcomes.ofProbe(message) + ", which is not an object");
        byte[] bytes = new byte[arrayLength(found.status().byteSize())];
        found.receive(Buf.of(bytes));
        return decoded(type, source, bytes, bytes.length);
    }

    <T> ResultRequest<T> receiveObjectAsync(Class<T> type, int source, int tag) {
        GrowingStorage room = new GrowingStorage();
        Argument buffer = caller.output(Buf.EMPTY);
        buffer.span.wrap(room, 0, GrowingStorage.CAPACITY);

        return new ResultRequest<>(
                comm.pointToPoint.receiveAsyncInto(buffer, source, tag),
                status -> decoded(type, source, room.bytes(), (int) status.byteSize()));
    }

    private <T> T decoded(Class<T> type, int source, byte[] bytes, int length) {
        Object value = source == Mpi.PROC_NULL ? null : caller.objects.decode(bytes, 0, length);
        Class<?> boxed = MethodType.methodType(type).wrap().returnType();
        if (value != null && !boxed.isInstance(value)) {
            throw state.error(
                    ErrorClass.TYPE,
                    "receiveObject of a " + type.getTypeName() + " got a "
                            + value.getClass().getTypeName());
        }
        return unchecked(value);
    }

    <T> T broadcastObject(@Nullable T value, int root) {
        ArrayCalls.requireSeveralSteps(comm, "broadcastObject");
        Encoded own = root == comm.rank() ? encode(value) : Encoded.NOTHING;
        long[] length = {own.length()};
        comm.broadcast(Buf.of(length), root);
        requireEncoded(own, length[0], root);
        byte[] bytes = root == comm.rank() ? own.bytes : new byte[arrayLength(length[0])];
        comm.broadcast(Buf.of(bytes), root);
        return unchecked(root == comm.rank() ? value : caller.objects.decode(bytes, 0, bytes.length));
    }

    <T extends @Nullable Object> List<T> gatherObjects(T value, int root) {
        ArrayCalls.requireSeveralSteps(comm, "gatherObjects");
        Encoded own = encode(value);
        Blocks blocks = shareLengths(own);
        byte[] all = new byte[root == comm.rank() ? arrayLength(blocks.extent()) : 0];
        comm.gather(Buf.of(own.bytes), Buf.of(all), blocks, root);
        return root == comm.rank() ? decodeAll(all, blocks) : new ArrayList<>();
    }

    <T extends @Nullable Object> List<T> allGatherObjects(T value) {
        ArrayCalls.requireSeveralSteps(comm, "allGatherObjects");
        Encoded own = encode(value);
        Blocks blocks = shareLengths(own);
        byte[] all = new byte[arrayLength(blocks.extent())];
        comm.allGather(Buf.of(own.bytes), Buf.of(all), blocks);
        return decodeAll(all, blocks);
    }

    <T> T scatterObjects(@Nullable List<? extends T> values, int root) {
        ArrayCalls.requireSeveralSteps(comm, "scatterObjects");
        long[] lengths = new long[comm.size()];
        Encoded all = root == comm.rank() ? encodeAll("scatterObjects", values, lengths) : Encoded.NOTHING;
        long[] length = new long[1];
        comm.scatter(Buf.of(lengths), Buf.of(length), root);
        requireEncoded(all, length[0], root);
        byte[] bytes = new byte[arrayLength(length[0])];
        comm.scatter(Buf.of(all.bytes), Blocks.of(lengths), Buf.of(bytes), root);
        return unchecked(caller.objects.decode(bytes, 0, bytes.length));
    }

    <T extends @Nullable Object> List<T> allToAllObjects(List<? extends T> values) {
        ArrayCalls.requireSeveralSteps(comm, "allToAllObjects");
        long[] sent = new long[comm.size()];
        Encoded own = encodeAll("allToAllObjects", values, sent);
        long[] lengths = new long[comm.size()];
        comm.allToAll(Buf.of(sent), Buf.of(lengths));
        Blocks blocks = blocksOf(own, lengths);
        byte[] all = new byte[arrayLength(blocks.extent())];
        comm.allToAll(Buf.of(own.bytes), Blocks.of(sent), Buf.of(all), blocks);
        return decodeAll(all, blocks);
    }

    /** A collective goes on after a failure to serialize until every rank knows, so that none is left waiting. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Encoded(byte[] bytes, @Nullable WeftException failure) {
        static final Encoded NOTHING = new Encoded(new byte[0], null);

        long length() {
            return failure == null ? bytes.length : FAILED;
        }
    }

    private Encoded encode(@Nullable Object value) {
        try {
            return new Encoded(caller.objects.encode(value), null);
        } catch (WeftException e) {
            return new Encoded(new byte[0], e);
        }
    }

    private Encoded encodeAll(String call, @Nullable List<?> values, long[] lengths) {
        if (values == null || values.size() != comm.size()) {
            int given = values == null ? 0 : values.size();
            throw state.error(ErrorClass.COUNT, call + " of " + given + " objects among " + comm.size() + " ranks");
        }
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (int member = 0; member < comm.size(); member++) {
            Encoded one = encode(values.get(member));
            if (one.failure != null) {
                Arrays.fill(lengths, FAILED);
                return one;
            }
            lengths[member] = one.length();
            all.writeBytes(one.bytes);
        }
        return new Encoded(all.toByteArray(), null);
    }

    private Blocks shareLengths(Encoded own) {
        long[] lengths = new long[comm.size()];
        lengths[comm.rank()] = own.length();
        comm.allGather(Buf.of(lengths));
        return blocksOf(own, lengths);
    }

    private Blocks blocksOf(Encoded own, long[] lengths) {
        for (int member = 0; member < comm.size(); member++) {
            requireEncoded(own, lengths[member], member);
        }
        return Blocks.of(lengths);
    }

    private void requireEncoded(Encoded own, long length, int member) {
        if (own.failure != null) {
            throw own.failure;
        }
        if (length == FAILED) {
            throw state.error(
                    ErrorClass.PEER_FAILED, "rank " + state.team.jobRankOf(member) + " could not serialize its object");
        }
    }

    private <T extends @Nullable Object> List<T> decodeAll(byte[] all, Blocks blocks) {
        List<T> values = new ArrayList<>();
        for (int member = 0; member < comm.size(); member++) {
            values.add(unchecked(caller.objects.decode(all, (int) blocks.offset(member), (int) blocks.count(member))));
        }
        return values;
    }

    /** The sender decides whether an object is null, and its type where no class is given. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals", "NullAway"})
    private static <T> T unchecked(@Nullable Object value) {
        return (T) value;
    }

    Argument serialized(@Nullable Object value) {
        Argument data = caller.input(caller.objects.encode(value));
        data.signature = Signatures.OBJECT;
        return data;
    }

    <A> A receiveArray(Class<A> arrayType, int source, int tag) {
        Class<?> element = arrayType.getComponentType();
        if (element == null) {
            throw state.refusal(ErrorClass.TYPE, "receiveArray of a " + arrayType.getName() + ", which is no array");
        }
        Buf none = ArrayCalls.view(Array.newInstance(element, 0));
        long unit = none.datatype().byteSize();
        ClaimedMessage found = claimUnless(source, tag, message -> {
            int _ = arrayLength(message.size() / unit);
            return message.size() % unit == 0
                            && Signatures.suits(message, none.elementType(), TypeMatching.signatureOf(none))
                    ? null
                    : "a receive of " + element.getSimpleName() + "s found " + caller.outcomes.ofProbe(message);
        });
        A array =
                arrayType.cast(Array.newInstance(element, (int) (found.status().byteSize() / unit)));
        found.receive(ArrayCalls.view(array));
        return array;
    }

    /** A message to which there is an objection stays to be received. */
    private ClaimedMessage claimUnless(int source, int tag, Function<Envelope, @Nullable String> objector) {
        return requireNonNull(comm.pointToPoint.look(source, tag, true, message -> {
            String objection = objector.apply(message);
            if (objection != null) {
                throw state.error(ErrorClass.TYPE, objection);
            }
            return true;
        }));
    }

    private int arrayLength(long count) {
        return ArrayCalls.length(state, count);
    }
}

package io.weft.internal.serialization;

import io.weft.ErrorClass;
import io.weft.WeftException;
import io.weft.internal.bootstrap.Rank;
import io.weft.internal.config.Setting;
import io.weft.internal.config.Settings;
import io.weft.memory.ElementType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.NotSerializableException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns objects into messages and back, by Java serialization and through a filter. The filter lists what is denied, which is
 * enough only because every peer of a rank holds its job's secret. Listeners and their clients must never use this class.
 */
public final class ObjectCodec {
    /** A hash table has more slots than the stream has bytes for its entries, but not this many more. */
    private static final long SLOTS_PER_BYTE = 16;

    private final Rank rank;

    public ObjectCodec(Rank rank) {
        this.rank = rank;
    }

    public byte[] encode(@Nullable Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new FullCopies(bytes)) {
            out.writeObject(value);
        } catch (NotSerializableException e) {
            throw rank.error(ErrorClass.SERIALIZATION, e.getMessage() + " does not implement Serializable", e);
        } catch (IOException | StackOverflowError e) {
            throw rank.error(ErrorClass.SERIALIZATION, "cannot serialize the object: " + e, e);
        }
        return bytes.toByteArray();
    }

    public @Nullable Object decode(byte[] bytes, int offset, int length) {
        try (ObjectInputStream in = new ProgramObjects(new ByteArrayInputStream(bytes, offset, length))) {
            Filter filter = new Filter(length);
            ObjectInputFilter jvmWide = in.getObjectInputFilter();
            in.setObjectInputFilter(jvmWide == null ? filter : ObjectInputFilter.merge(filter, jvmWide));
            return filter.read(in);
        } catch (WeftException e) {
            throw e;
        } catch (IOException | ClassNotFoundException | RuntimeException | StackOverflowError e) {
            throw rank.error(ErrorClass.SERIALIZATION, "cannot read the object: " + e, e);
        }
    }

    /** Applies the configured filter, and remembers what it rejected for the error message. */
    private final class Filter implements ObjectInputFilter {
        private final Settings settings = rank.engine().settings();
        private @Nullable String refused;

        /** The JDK allocates an array before it reads the elements, so all arrays of a message share one budget. */
        private long slotsLeft;

        Filter(int messageBytes) {
            this.slotsLeft = messageBytes * SLOTS_PER_BYTE;
        }

        Object read(ObjectInputStream in) throws IOException, ClassNotFoundException {
            try {
                return in.readObject();
            } catch (InvalidClassException e) {
                if (refused == null) {
                    throw e;
                }
                throw rank.error(ErrorClass.SERIALIZATION, "the object was refused: " + refused, e);
            }
        }

        @Override
        public ObjectInputFilter.Status checkInput(FilterInfo info) {
            if (info.arrayLength() > 0) {
                slotsLeft -= info.arrayLength() * slotsPerElement(info.serialClass());
            }
            if (slotsLeft < 0) {
                refused = "with an array of " + info.arrayLength() + " elements, it claims more than the message holds";
                return ObjectInputFilter.Status.REJECTED;
            }
            ObjectInputFilter.Status status =
                    settings.get(Setting.OBJECT_FILTER).checkInput(info);
            if (status == ObjectInputFilter.Status.REJECTED) {
                refused = (info.serialClass() == null
                                ? "a reference"
                                : info.serialClass().getName()) + " at depth " + info.depth() + " does not pass "
                        + settings.assignment(Setting.OBJECT_FILTER);
            }
            return status;
        }
    }

    /** An element of a primitive array takes its full size in the stream. */
    private static long slotsPerElement(@Nullable Class<?> array) {
        for (ElementType type : ElementType.values()) {
            if (array != null && type.javaType() == array.getComponentType()) {
                return type.byteSize() * SLOTS_PER_BYTE;
            }
        }
        return 1;
    }

    /** Writes each element of a list of {@link Collections#nCopies}, which otherwise claims an array that it does not send. */
    private static final class FullCopies extends ObjectOutputStream {
        private static final Class<?> COPIES = Collections.nCopies(1, "").getClass();

        FullCopies(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object value) {
            return COPIES.isInstance(value) ? Collections.unmodifiableList(new ArrayList<>((List<?>) value)) : value;
        }
    }

    /** Finds classes through the loader of the code that called Weft, which may be one that Weft cannot see. */
    private static final class ProgramObjects extends ObjectInputStream {
        ProgramObjects(InputStream in) throws IOException {
            super(in);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            try {
                return super.resolveClass(description);
            } catch (ClassNotFoundException e) {
                return Class.forName(description.getName(), false, programLoader());
            }
        }

        private static @Nullable ClassLoader programLoader() {
            ClassLoader own = ObjectCodec.class.getClassLoader();
            return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                    .walk(frames -> frames.map(
                                    frame -> frame.getDeclaringClass().getClassLoader())
                            .filter(loader -> loader != null && !loader.equals(own))
                            .findFirst())
                    .orElse(Thread.currentThread().getContextClassLoader());
        }
    }
}

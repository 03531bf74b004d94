package io.weft.job.objects;

import io.weft.ErrorClass;
import io.weft.base.settings.Setting;
import io.weft.base.settings.Settings;
import io.weft.job.Rank;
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
import org.jspecify.annotations.Nullable;

/** Turns objects into messages and back, by Java serialization and through a filter. */
public final class ObjectCodec {
    /** A collection may claim a table much larger than its message, but a stream cannot make us reserve more. */
    private static final long ELEMENTS_PER_BYTE = 16;

    private static final long ALWAYS_ALLOWED_ELEMENTS = 1 << 24;

    private final Rank rank;

    public ObjectCodec(Rank rank) {
        this.rank = rank;
    }

    public byte[] encode(@Nullable Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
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
            Guard guard = new Guard(length);
            ObjectInputFilter jvmWide = in.getObjectInputFilter();
            in.setObjectInputFilter(jvmWide == null ? guard : ObjectInputFilter.merge(guard, jvmWide));
            return guard.read(in);
        } catch (IOException | ClassNotFoundException | StackOverflowError e) {
            throw rank.error(ErrorClass.SERIALIZATION, "cannot read the object: " + e, e);
        }
    }

    /** Applies the filter, and remembers what it refused so that the error can say so. */
    private final class Guard implements ObjectInputFilter {
        private final Settings settings = rank.engine().settings();
        private final long mostElements;
        private @Nullable String refused;

        Guard(int messageBytes) {
            this.mostElements = Math.max(ALWAYS_ALLOWED_ELEMENTS, messageBytes * ELEMENTS_PER_BYTE);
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
            if (info.arrayLength() > mostElements) {
                refused = "it claims an array of " + info.arrayLength() + " elements, far more than the message holds";
                return ObjectInputFilter.Status.REJECTED;
            }
            ObjectInputFilter.Status verdict =
                    settings.get(Setting.OBJECT_FILTER).checkInput(info);
            if (verdict == ObjectInputFilter.Status.REJECTED) {
                refused = (info.serialClass() == null
                                ? "a reference"
                                : info.serialClass().getName()) + " at depth " + info.depth() + " does not pass "
                        + settings.assignment(Setting.OBJECT_FILTER);
            }
            return verdict;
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

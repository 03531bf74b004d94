package io.weft.mpi;

import io.weft.internal.buffer.TypeMatching;
import io.weft.internal.datatype.TypeSignature;
import io.weft.internal.tag.Envelope;
import io.weft.memory.ElementType;
import org.jspecify.annotations.Nullable;

/** Reads the word by which a message says what it holds. {@link TypeSignature} has its layout. */
final class Signatures {
    static final int OBJECT = TypeSignature.OBJECT;
    private static final ElementType[] TYPES = ElementType.values();

    private Signatures() {}

    static int of(ElementType type) {
        return TypeMatching.word(type, null, 0);
    }

    /** An object counts as bytes, and so do elements of several types. */
    static ElementType typeOf(int signature) {
        int code = TypeSignature.typesOf(signature);
        return code < TYPES.length ? TYPES[code] : ElementType.BYTE;
    }

    /** Tells whether a buffer's types are those of a message. It has no signature if its element type says it all. */
    static boolean suits(Envelope message, ElementType type, @Nullable TypeSignature signature) {
        int own = TypeMatching.word(type, signature, message.size());
        return (own == message.signature() || message.size() == 0 || TypeSignature.match(own, message.signature()))
                && (signature == null || !signature.cutsRecord(message.size()));
    }

    /** Says why a buffer does not {@linkplain #suits suit} a message. */
    static String difference(Envelope message, ElementType type, @Nullable TypeSignature signature) {
        int sent = message.signature();
        return TypeSignature.match(sent, TypeMatching.word(type, signature, message.size()))
                ? "the message ends inside a record"
                : difference(sent, TypeMatching.word(type, signature, message.size()));
    }

    /** Says why two words do not match. */
    static String difference(int one, int other) {
        if (TypeSignature.typesOf(one) == TypeSignature.typesOf(other)) {
            return "the records have their components in different orders";
        }
        return typeOf(one) == ElementType.BYTE || typeOf(other) == ElementType.BYTE
                ? "the types differ: the items have other elements, or have them in another order"
                : "the types differ";
    }

    static String amount(long bytes, ElementType type) {
        long count = bytes / type.byteSize();
        return count + " " + type + (count == 1 ? "" : "s");
    }
}

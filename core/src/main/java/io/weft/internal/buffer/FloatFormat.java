package io.weft.internal.buffer;

import java.lang.foreign.MemorySegment;
import java.math.BigInteger;

/**
 * The binary formats of IEEE 754, and the x87's, which stores the leading bit of its significand and is padded to 16 bytes.
 *
 * <pre>
 *  sign | biased exponent | significand
 * </pre>
 */
public enum FloatFormat {
    HALF(2, 5, 11, 10),
    SINGLE(4, 8, 24, 23),
    DOUBLE(8, 11, 53, 52),
    X87(16, 15, 64, 64),
    QUAD(16, 15, 113, 112);

    /** That of C's {@code long double} on 64-bit Linux. */
    static final FloatFormat LONG_DOUBLE = System.getProperty("os.arch").matches("amd64|x86_64") ? X87 : QUAD;

    public final int bytes;
    private final int precision;
    private final int storedBits;
    private final int signBit;

    /** The biased exponent of the infinities and of NaN. */
    private final int infinite;

    /** The exponent of the last bit of a subnormal number. */
    private final int lowest;

    FloatFormat(int bytes, int exponentBits, int precision, int storedBits) {
        this.bytes = bytes;
        this.precision = precision;
        this.storedBits = storedBits;
        this.signBit = storedBits + exponentBits;
        this.infinite = (1 << exponentBits) - 1;
        this.lowest = 2 - infinite / 2 - precision;
    }

    public ExactNumber read(MemorySegment memory, long at) {
        return decode(WideNumbers.readInteger(memory, at, bytes));
    }

    /** Rounds to the nearest number of the format, and in a tie to the even one. */
    public void write(ExactNumber value, MemorySegment memory, long at) {
        WideNumbers.writeInteger(encode(value), memory, at, bytes);
    }

    ExactNumber round(ExactNumber value) {
        return decode(encode(value));
    }

    private ExactNumber decode(BigInteger bits) {
        int sign = bits.testBit(signBit) ? -1 : 1;
        int biased = bits.shiftRight(storedBits).intValue() & infinite;
        BigInteger stored = storedPart(bits);
        if (biased == infinite) {
            return ExactNumber.special(
                    stored.clearBit(precision - 1).signum() == 0 ? sign * Double.POSITIVE_INFINITY : Double.NaN);
        }
        BigInteger magnitude = biased == 0 ? stored : stored.setBit(precision - 1);
        return new ExactNumber(
                sign * (double) magnitude.signum(),
                sign < 0 ? magnitude.negate() : magnitude,
                lowest + Math.max(biased, 1) - 1);
    }

    private BigInteger encode(ExactNumber value) {
        BigInteger leading = BigInteger.ONE.shiftLeft(precision - 1);
        if (!Double.isFinite(value.kind())) {
            return assemble(value, infinite, Double.isNaN(value.kind()) ? leading.setBit(precision - 2) : leading);
        }
        BigInteger magnitude = value.significand().abs();
        int exponent = Math.max(lowest, value.exponent() + magnitude.bitLength() - precision);
        int dropped = exponent - value.exponent();
        BigInteger kept = magnitude.shiftRight(dropped);
        if (dropped > 0
                && magnitude.testBit(dropped - 1)
                && (kept.testBit(0) || magnitude.getLowestSetBit() < dropped - 1)) {
            kept = kept.add(BigInteger.ONE);
        }
        int carry = kept.bitLength() > precision ? 1 : 0;
        int biased = kept.bitLength() < precision ? 0 : exponent + carry - lowest + 1;
        return biased < infinite ? assemble(value, biased, kept.shiftRight(carry)) : assemble(value, infinite, leading);
    }

    private BigInteger assemble(ExactNumber value, int biased, BigInteger significand) {
        BigInteger bits = BigInteger.valueOf(biased).shiftLeft(storedBits).or(storedPart(significand));
        return Double.compare(value.kind(), 0) < 0 ? bits.setBit(signBit) : bits;
    }

    private BigInteger storedPart(BigInteger bits) {
        return bits.and(BigInteger.ONE.shiftLeft(storedBits).subtract(BigInteger.ONE));
    }
}

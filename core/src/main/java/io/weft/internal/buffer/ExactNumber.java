package io.weft.internal.buffer;

import java.math.BigInteger;

/**
 * A floating-point number of any precision: the significand times two to the exponent. Its arithmetic does not round.
 *
 * @param kind a zero, an infinity or NaN if the number is one, and otherwise 1 or -1
 */
public record ExactNumber(double kind, BigInteger significand, int exponent) {
    static ExactNumber special(double kind) {
        return new ExactNumber(kind, BigInteger.ZERO, 0);
    }

    boolean isSpecial() {
        return Math.abs(kind) != 1;
    }

    ExactNumber negated() {
        return new ExactNumber(-kind, significand.negate(), exponent);
    }

    ExactNumber plus(ExactNumber other) {
        if (!Double.isFinite(kind + other.kind) || (isSpecial() && other.isSpecial())) {
            return special(kind + other.kind);
        } else if (isSpecial() || other.isSpecial()) {
            return isSpecial() ? other : this;
        }
        int lowest = Math.min(exponent, other.exponent);
        BigInteger sum =
                significand.shiftLeft(exponent - lowest).add(other.significand.shiftLeft(other.exponent - lowest));
        return new ExactNumber(sum.signum(), sum, lowest);
    }

    ExactNumber times(ExactNumber other) {
        return new ExactNumber(kind * other.kind, significand.multiply(other.significand), exponent + other.exponent);
    }

    /** Returns a number with the sign of the difference, or NaN if either is one. */
    double order(ExactNumber other) {
        return kind == other.kind && isSpecial() ? 0 : plus(other.negated()).kind;
    }
}

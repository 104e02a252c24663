package dev.mullion.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The processor's operations and the JDK's parser are each exact and rounded once, so they can judge the rounding. */
class RationalTest {
    private final Random random = new Random(1);

    @Test
    void roundsAsTheProcessorDoes() {
        for (int i = 0; i < 20_000; i++) {
            double a = anyFloat();
            double b = anyFloat();
            Rational x = Rational.exact(a);
            Rational y = Rational.exact(b);
            Double[] ours = {
                x.plus(y).toDouble(),
                x.minus(y).toDouble(),
                x.times(y).toDouble(),
                x.dividedBy(y).toDouble(),
                x.abs().sqrt().toDouble()
            };
            assertThat(ours).as("%s and %s", a, b).containsExactly(a + b, a - b, a * b, a / b, Math.sqrt(Math.abs(a)));
        }
    }

    @Test
    void roundsDecimalsAsTheParserDoes() {
        for (int i = 0; i < 2_000; i++) {
            BigDecimal decimal = new BigDecimal(new BigInteger(random.nextInt(1, 128), random), random.nextInt(350));
            assertThat(Rational.exact(decimal).toDouble()).isEqualTo(Double.parseDouble(decimal.toString()));
        }
    }

    /** Not zero. Few bits make ties, and exponents gather at both ends of the range and in its middle. */
    private double anyFloat() {
        double fraction = random.nextBoolean() ? random.nextDouble(1, 2) : random.nextInt(4, 8) / 4.0;
        int[] exponents = {random.nextInt(-1074, -1015), random.nextInt(-55, 3), 1023, 970, random.nextInt(-1074, 1024)
        };
        return Math.scalb(random.nextBoolean() ? fraction : -fraction, exponents[random.nextInt(exponents.length)]);
    }
}

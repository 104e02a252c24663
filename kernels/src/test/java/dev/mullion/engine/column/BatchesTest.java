package dev.mullion.engine.column;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class BatchesTest {
    @Test
    void findsTheBatchOfEachRowAmongEmptyTinyAndHugeOnes() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 2000; round++) {
            Batches batches = Batches.of(random.ints(random.nextInt(40), 0, 26)
                    .map(bits -> random.nextInt(1 << (random.nextBoolean() ? bits % 4 : bits)))
                    .toArray());
            for (int batch = 0; batch < batches.count(); batch++) {
                int size = batches.size(batch);
                for (int row : size == 0 ? new int[0] : new int[] {0, random.nextInt(size), size - 1}) {
                    assertEquals(batch, batches.indexOf(batches.start(batch) + row));
                }
            }
        }
    }
}

package dev.mullion.engine.exec;

import dev.mullion.engine.column.Lane;
import dev.mullion.engine.exec.Program.Instruction;
import dev.mullion.engine.function.Kernel;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Operation;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One worker's lanes for a {@link Program}, which it runs on one stretch of rows after another. */
final class Evaluator {
    private final Program program;
    private final Lane[] lanes;
    private final Lane[][] operands;

    /** How the rows at hand are connected to their stage. */
    interface Port {
        void load(int input, Lane into);

        default void call(Kernel kernel, Lane[] operands, Lane out) {
            throw new IllegalStateException("a window call on rows without an order");
        }

        void save(int output, Lane result);

        /** The error for a fault in the work for an output. */
        RowFailure failure(int output, int row, Lane.Fault fault);
    }

    Evaluator(Program program) {
        this.program = program;
        lanes = Stream.generate(Lane::new).limit(program.lanes()).toArray(Lane[]::new);
        operands = program.instructions().stream()
                .map(instruction -> IntStream.of(instruction.operandLanes())
                        .mapToObj(lane -> lanes[lane])
                        .toArray(Lane[]::new))
                .toArray(Lane[][]::new);
    }

    /** Computes {@code rows} rows, of which the results from {@code from} to {@code to} count. */
    void run(int rows, int from, int to, Port port) {
        for (int i = 0; i < operands.length; i++) {
            Instruction instruction = program.instructions().get(i);
            Operation operation = instruction.term().operation();
            Lane out = lanes[instruction.lane()].reset(rows);
            if (instruction.input() >= 0) {
                port.load(instruction.input(), out);
            } else if (operation instanceof Operation.Elementwise scalar) {
                scalar.run(operands[i], rows, out);
            } else if (operation instanceof WindowOperation.Evaluate call) {
                for (Lane operand : operands[i]) {
                    raiseFault(operand, 0, rows, instruction.owner(), port);
                }
                port.call(call.kernel(), operands[i], out);
            } else {
                Constants.fill(instruction.term(), rows, out);
            }
            for (int output : instruction.outputs()) {
                raiseFault(out, from, to, output, port);
                port.save(output, out);
            }
        }
    }

    private static void raiseFault(Lane lane, int from, int to, int output, Port port) {
        for (int row = from; lane.hasFaults() && row < to; row++) {
            Lane.Fault fault = lane.fault(row);
            if (fault != null) {
                throw port.failure(output, row, fault);
            }
        }
    }
}

package dev.mullion.engine.window;

import dev.mullion.engine.column.lane.Lane;
import dev.mullion.engine.function.WindowOperation;
import dev.mullion.engine.runtime.RowFailure;
import dev.mullion.engine.scalar.Constants;
import dev.mullion.engine.scalar.Operation;
import dev.mullion.engine.window.Program.Instruction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One worker's lanes for a {@link Program}, which it runs on one range of rows after another. */
public final class Evaluator {
    private final Program program;
    private final Lane[] lanes;
    private final Lane[][] operands;

    /** How the rows at hand are connected to their stage. */
    public interface Port {
        void load(int input, Lane into);

        /** Computes the window call that is this instruction. */
        default void call(int instruction, Lane[] operands, Lane out) {
            throw new IllegalStateException("a window call on rows without an order");
        }

        void save(int output, Lane result);

        /** The error for a fault in the work for a slot. */
        RowFailure failure(int slot, int row, Lane.Fault fault);
    }

    public Evaluator(Program program) {
        this.program = program;
        lanes = Stream.generate(Lane::new).limit(program.lanes()).toArray(Lane[]::new);
        operands = program.instructions().stream()
                .map(instruction -> IntStream.of(instruction.operandLanes())
                        .mapToObj(lane -> lanes[lane])
                        .toArray(Lane[]::new))
                .toArray(Lane[][]::new);
    }

    Lane laneOf(int instruction) {
        return lanes[program.instructions().get(instruction).lane()];
    }

    Lane[] operandsOf(int instruction) {
        return operands[instruction];
    }

    /** Runs the whole program on so many rows. */
    public void run(int rows, Port port) {
        run(0, operands.length, rows, 0, rows, port);
    }

    /** Runs some instructions on {@code rows} rows, of which the results from {@code from} to {@code to} count. */
    void run(int firstInstruction, int endInstruction, int rows, int from, int to, Port port) {
        for (int i = firstInstruction; i < endInstruction; i++) {
            Instruction instruction = program.instructions().get(i);
            Operation operation = instruction.expr().operation();
            Lane out = lanes[instruction.lane()].reset(rows);
            if (instruction.input() >= 0) {
                port.load(instruction.input(), out);
            } else if (operation instanceof Operation.Elementwise scalar) {
                scalar.run(operands[i], rows, out);
            } else if (operation instanceof WindowOperation.Evaluate) {
                for (Lane operand : operands[i]) {
                    raiseFault(operand, 0, rows, instruction.owner(), port);
                }
                port.call(i, operands[i], out);
            } else {
                Constants.fill(instruction.expr(), rows, out);
            }
            for (int output : instruction.outputs()) {
                raiseFault(out, from, to, output, port);
                port.save(output, out);
            }
        }
    }

    private void raiseFault(Lane lane, int from, int to, int output, Port port) {
        for (int row = from; lane.hasFaults() && row < to; row++) {
            Lane.Fault fault = lane.fault(row);
            if (fault != null) {
                throw port.failure(program.assignments().get(output).slot(), row, fault);
            }
        }
    }
}

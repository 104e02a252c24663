package dev.mullion.spark.extension;

import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;

/** An operator's share of its task's memory. It cannot be taken back, since the engine plans with a fixed limit. */
final class Reservation extends MemoryConsumer implements AutoCloseable {
    /** What the engine gets even if the account is empty. */
    private static final long LEAST = 4 << 20;

    private final long most;

    Reservation(TaskContext task, long most) {
        super(task.taskMemoryManager(), task.taskMemoryManager().getTungstenMemoryMode());
        this.most = most;
    }

    /** Tells whether it now holds so much. If Spark refuses, half goes back for the task's other operators. */
    boolean growTo(long bytes) {
        long wanted = Math.min(most, LEAST + bytes);
        if (wanted > getUsed()) {
            acquireMemory(wanted - getUsed());
        }
        if (getUsed() < wanted) {
            shrinkTo(getUsed() / 2);
            return false;
        }
        return wanted < most;
    }

    void shrinkTo(long bytes) {
        if (bytes < getUsed()) {
            freeMemory(getUsed() - bytes);
        }
    }

    long limit() {
        return Math.max(LEAST, getUsed());
    }

    @Override
    public long spill(long size, MemoryConsumer trigger) {
        return 0;
    }

    @Override
    public void close() {
        shrinkTo(0);
    }
}

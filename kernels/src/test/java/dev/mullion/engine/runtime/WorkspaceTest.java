package dev.mullion.engine.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.model.Options;
import dev.mullion.model.Workspace;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;

class WorkspaceTest {
    private static final int LONGS = 100_000;

    @Test
    void aResultsMemoryIsReusedOnlyAfterItIsClosed() {
        try (BufferAllocator allocator = new RootAllocator();
                Workspace workspace = Workspace.create()) {
            ArrowBuf first = resultOfARun(allocator, workspace);
            long address = first.memoryAddress();
            try (ArrowBuf second = resultOfARun(allocator, workspace)) {
                assertThat(second.memoryAddress()).isNotEqualTo(address);
                assertThat(allocator.getAllocatedMemory()).isEqualTo(2L * LONGS * Long.BYTES);
                first.close();
                try (ArrowBuf third = resultOfARun(allocator, workspace)) {
                    assertThat(third.memoryAddress()).isEqualTo(address);
                }
            }
        }
    }

    @Test
    void aResultOutlivesItsWorkspace() {
        try (BufferAllocator allocator = new RootAllocator()) {
            Workspace workspace = Workspace.create();
            try (ArrowBuf result = resultOfARun(allocator, workspace)) {
                workspace.close();
                assertThat(result.getLong(0)).isEqualTo(42);
            }
            assertThatThrownBy(() -> resultOfARun(allocator, workspace)).hasMessage("the workspace is closed");
        }
    }

    @Test
    void theAllocatorsLimitStillHolds() {
        try (BufferAllocator allocator = new RootAllocator(LONGS);
                Workspace workspace = Workspace.create()) {
            assertThatThrownBy(() -> resultOfARun(allocator, workspace)).isInstanceOf(OutOfMemoryException.class);
        }
    }

    private static ArrowBuf resultOfARun(BufferAllocator allocator, Workspace workspace) {
        try (Context context = Context.open(allocator, Options.defaults().withWorkspace(workspace))) {
            Block block = context.memory().longs(LONGS);
            block.setLong(0, 42);
            ArrowBuf result = block.whole();
            result.getReferenceManager().retain();
            return result;
        }
    }
}

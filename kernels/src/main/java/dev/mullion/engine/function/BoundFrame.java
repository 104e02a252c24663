package dev.mullion.engine.function;

import dev.mullion.engine.frame.FrameRule;
import dev.mullion.engine.scalar.BoundExpr;
import java.util.List;

/** A frame, and the offsets that its rule reads from each row. */
public record BoundFrame(FrameRule rule, List<BoundExpr> offsets) {}

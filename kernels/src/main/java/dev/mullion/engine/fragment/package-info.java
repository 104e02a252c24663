/**
 * Internal: cuts a plan into fragments for a cluster that shuffles and sorts rows itself. {@link
 * dev.mullion.engine.fragment.DistributedPlan} is the way in.
 */
@NullMarked
package dev.mullion.engine.fragment;

import org.jspecify.annotations.NullMarked;

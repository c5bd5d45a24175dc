/** Starts child processes, and ends them with everything that they started. */
@NullMarked
package dev.toolhost.runtime.process;

import org.jspecify.annotations.NullMarked;

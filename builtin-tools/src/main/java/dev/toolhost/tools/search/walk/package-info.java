/**
 * Chooses the files that a search covers, and visits them in parallel with results in path order.
 */
@NullMarked
package dev.toolhost.tools.search.walk;

import org.jspecify.annotations.NullMarked;

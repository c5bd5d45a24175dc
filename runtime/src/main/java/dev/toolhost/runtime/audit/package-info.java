/** Writes one line for each call to the user's audit log, and reads the log back. */
@NullMarked
package dev.toolhost.runtime.audit;

import org.jspecify.annotations.NullMarked;

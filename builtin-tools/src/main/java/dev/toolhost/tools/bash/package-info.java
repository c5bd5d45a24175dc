/** Runs bash commands, in the foreground or as a session's background tasks. */
@NullMarked
package dev.toolhost.tools.bash;

import org.jspecify.annotations.NullMarked;

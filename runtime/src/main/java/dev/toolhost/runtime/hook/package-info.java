/** Runs the user's commands before and after calls and sessions, in Claude Code's hook format. */
@NullMarked
package dev.toolhost.runtime.hook;

import org.jspecify.annotations.NullMarked;

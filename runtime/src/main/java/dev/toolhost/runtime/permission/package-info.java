/** Decides whether a call may run, from rules, the mode and what the call touches. */
@NullMarked
package dev.toolhost.runtime.permission;

import org.jspecify.annotations.NullMarked;

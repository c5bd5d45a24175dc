/** The interactive terminal, and scripts of the same lines on standard input. */
@NullMarked
package dev.toolhost.app.repl;

import org.jspecify.annotations.NullMarked;
